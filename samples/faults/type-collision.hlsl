// Ported from Direct3D, where t0, u0 and b0 are three different places.
cbuffer Blur : register(b0) { float weight; };
Buffer<float4> Source : register(t0);
RWBuffer<float4> Target : register(u0);
StructuredBuffer<uint> Offsets;

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  Target[tid.x] = weight * Source[Offsets[tid.x]];
}
