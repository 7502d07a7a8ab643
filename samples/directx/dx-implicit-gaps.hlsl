// The shader of implicit-gaps, compiled for DirectX.
StructuredBuffer<float4> Lights;
RWBuffer<float4> Output : register(u1);
Buffer<float4> Probes[3];
StructuredBuffer<float4> Normals : register(t3);
cbuffer Frame { uint light; };

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  float lit = dot(Normals[tid.x], Lights[light]);
  Output[tid.x] = lit * Probes[2][tid.x];
}
