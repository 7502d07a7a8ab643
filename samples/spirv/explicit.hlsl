// Tone mapping. Every resource says where it goes.
[[vk::binding(0, 0)]] cbuffer Grade { float exposure; };
[[vk::binding(1, 0)]] Texture2D<float4> Scene;
[[vk::binding(2, 0)]] SamplerState Bilinear;
[[vk::binding(5, 0)]] RWBuffer<float4> Output;

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  float4 c = Scene.SampleLevel(Bilinear, (float)tid.x / 64, 0);
  Output[tid.x] = saturate(c * exposure);
}
