// Fine on Vulkan. On DirectX, Mips covers t0 to t5.
Buffer<float4> Mips[6] : register(t0);
Buffer<float4> Ramp : register(t4);
RWBuffer<float4> Output;

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  Output[tid.x] = Mips[5][tid.x] * Ramp[tid.x];
}
