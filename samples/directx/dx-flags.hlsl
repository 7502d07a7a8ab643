// A library. Flags flow from callee to caller.
RWStructuredBuffer<float4> Results;

[noinline] export float4 fetch(uint index) {
  RWBuffer<float4> cache = ResourceDescriptorHeap[index];
  return cache[0];
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() { Results[0] = fetch(4); }
