// Shader model 6.6: DirectX has real heaps, so these need no registers.
StructuredBuffer<uint> MaterialOf;

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  uint material = NonUniformResourceIndex(MaterialOf[tid.x]);
  Texture2D<float4> albedo = ResourceDescriptorHeap[material + 8];
  SamplerState wrap = SamplerDescriptorHeap[0];
  RWBuffer<float4> frame = ResourceDescriptorHeap[3];
  frame[tid.x] = albedo.SampleLevel(wrap, 0.5, 0);
}
