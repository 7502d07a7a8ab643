// Two namespaces, one name. LLVM sees only the name.
namespace Previous { [[vk::binding(0, 0)]] RWBuffer<float> Depth; }
namespace Current { RWBuffer<float> Depth; }

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  Current::Depth[tid.x] = 0.5 * Previous::Depth[tid.x];
}
