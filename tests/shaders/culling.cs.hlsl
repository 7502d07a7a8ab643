// Frustum culling of bounding spheres, with one atomic for each wave to keep the statistics.
struct Instance {
  float3 center;
  uint packedRadius;
};

cbuffer View : register(b0) {
  float4 planes[6];
  float3 eye;
  uint instanceCount;
};
StructuredBuffer<Instance> instances : register(t1);
AppendStructuredBuffer<uint2> draws : register(u2);
RWStructuredBuffer<uint> statistics : register(u3);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Instance instance = instances[min(id.x, instanceCount - 1)];
  float radius = f16tof32(instance.packedRadius);

  bool visible = id.x < instanceCount;
  [unroll] for (uint i = 0; i < 6; ++i)
    visible = and(visible, dot(planes[i], float4(instance.center, 1)) > -radius);

  float range = distance(instance.center, eye);
  if (visible)
    draws.Append(uint2(id.x, min(firstbithigh(uint(range / radius) | 1), 7)));

  uint survivors = WaveActiveCountBits(visible);
  uint farthest = WaveActiveMax(select(visible, asuint(range), 0));
  if (WaveIsFirstLane()) {
    InterlockedAdd(statistics[0], survivors);
    InterlockedMax(statistics[1], farthest);
  }
}
