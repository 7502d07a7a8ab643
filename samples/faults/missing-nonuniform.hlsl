// Each thread picks its own material, and does not say so.
[[vk::binding(0, 0)]] StructuredBuffer<uint> MaterialOf;
Buffer<float4> Materials[16];
RWStructuredBuffer<float4> Colors;

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  uint material = MaterialOf[tid.x];
  Colors[tid.x] = Materials[material % 16][0];
}
