// Culling into queues from the heap. Their counters form a heap of their own.
StructuredBuffer<float4> Bounds;
[[vk::binding(1, 0)]] cbuffer View { uint queueIndex; };

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  RWStructuredBuffer<uint> visible = ResourceDescriptorHeap[queueIndex];
  RWStructuredBuffer<float4> spheres = ResourceDescriptorHeap[5];
  visible[visible.IncrementCounter()] = tid.x;
  spheres[spheres.IncrementCounter()] = Bounds[tid.x];
}
