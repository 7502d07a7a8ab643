// The application's layout was written for the two buffers that this shader declares.
// But an append buffer has a third, hidden one.

StructuredBuffer<float4> Bounds;
AppendStructuredBuffer<uint> Visible;

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  if (Bounds[tid.x].w > 0)
    Visible.Append(tid.x);
}
