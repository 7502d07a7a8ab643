// Below shader model 6.6 a handle names a record. The counter needs no register.
StructuredBuffer<float4> Bounds[4] : register(t4);
AppendStructuredBuffer<uint> Visible;
cbuffer View { uint level; };

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  if (Bounds[level][tid.x].w > 0) Visible.Append(tid.x);
}
