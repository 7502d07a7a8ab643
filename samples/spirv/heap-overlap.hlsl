// Three types from one heap become three arrays on one binding.
[[vk::binding(0, 0)]] cbuffer Draw { uint meshIndex; };
StructuredBuffer<float4> Lights;

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  StructuredBuffer<float4> mesh = ResourceDescriptorHeap[meshIndex];
  Buffer<float4> ramp = ResourceDescriptorHeap[3];
  Buffer<float4> fog = ResourceDescriptorHeap[4];
  RWBuffer<float4> frame = ResourceDescriptorHeap[7];
  frame[tid.x] = mesh[tid.x] * Lights[0] * ramp[tid.x] + fog[tid.x];
}
