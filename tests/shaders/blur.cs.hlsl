// One horizontal pass of a Gaussian blur, which reads each texel once into group memory.
#define GROUP 64
#define RADIUS 4

cbuffer Settings : register(b0) {
  uint2 size;
  float sigma;
};
Texture2D<float4> source : register(t1);
RWBuffer<float4> blurred : register(u2);

groupshared float4 row[GROUP + 2 * RADIUS];

[numthreads(GROUP, 1, 1)]
void main(uint3 pixel : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
  for (uint i = lane; i < GROUP + 2 * RADIUS; i += GROUP) {
    int x = clamp(int(group.x * GROUP + i) - RADIUS, 0, int(size.x) - 1);
    row[i] = source.Load(int3(x, int(pixel.y), 0));
  }
  GroupMemoryBarrierWithGroupSync();
  if (any(pixel.xy >= size))
    return;

  float4 sum = 0;
  float total = 0;
  [unroll] for (uint tap = 0; tap <= 2 * RADIUS; ++tap) {
    float offset = (float(tap) - RADIUS) / sigma;
    float weight = exp(-0.5 * offset * offset);
    sum += row[lane + tap] * weight;
    total += weight;
  }
  blurred[pixel.y * size.x + pixel.x] = sum * rcp(total);
}
