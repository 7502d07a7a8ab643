// A prefix sum that overwrites its own input.
StructuredBuffer<uint> Counts : register(t0);
RWStructuredBuffer<uint> Sums : register(u0);

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  Sums[tid.x + 1] = Counts[tid.x] + Counts[tid.x + 1];
}
