// A root descriptor is only an address, so it has no room for a counter.

#define SIGNATURE \
  "SRV(t0), " \
  "UAV(u0)"

StructuredBuffer<float4> Bounds : register(t0);
AppendStructuredBuffer<uint> Visible : register(u0);

[RootSignature(SIGNATURE)]
[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  if (Bounds[tid.x].w > 0)
    Visible.Append(tid.x);
}
