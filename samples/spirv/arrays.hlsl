// Shadow cascades and a table of decals. An array is one binding.
[[vk::binding(0, 0)]] Texture2D<float4> Cascades[4];
SamplerState Point;
RWStructuredBuffer<float4> Shaded;
Buffer<float4> Decals[];

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID, uint3 group : SV_GroupID) {
  float4 shadow = Cascades[3].SampleLevel(Point, 0.5, 0);
  Shaded[tid.x] = shadow * Decals[group.x][tid.x];
}
