// Bindless sampling: the textures and the sampler come from the heaps.
[[vk::binding(1, 0)]] RWBuffer<float4> Output;
cbuffer Draw { uint albedoIndex; };

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  Texture2D<float4> albedo = ResourceDescriptorHeap[albedoIndex];
  Texture2D<float4> noise = ResourceDescriptorHeap[2];
  SamplerState wrap = SamplerDescriptorHeap[0];
  Output[tid.x] = albedo.SampleLevel(wrap, 0.5, 0) * noise.SampleLevel(wrap, 0.25, 0);
}
