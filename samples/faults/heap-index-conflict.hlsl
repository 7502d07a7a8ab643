// Descriptor 4 cannot be both a texel buffer and a structured buffer.
[[vk::binding(0, 0)]] RWBuffer<float4> Output;

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  Buffer<float4> ramp = ResourceDescriptorHeap[4];
  StructuredBuffer<float4> lights = ResourceDescriptorHeap[4];
  Output[tid.x] = ramp[tid.x] * lights[0];
}
