// The table has three textures, and the next range starts at t4. Emissive falls in the gap.

#define SIGNATURE \
  "CBV(b0), " \
  "DescriptorTable(SRV(t0, numDescriptors = 3), visibility = SHADER_VISIBILITY_PIXEL), " \
  "DescriptorTable(SRV(t4, numDescriptors = 4)), " \
  "StaticSampler(s0)"

cbuffer Material : register(b0) { float4 tint; };
Texture2D<float4> Layers[3] : register(t0);
Texture2D<float4> Emissive;
Texture2D<float> Shadow : register(t4);
SamplerState Wrap : register(s0);

[RootSignature(SIGNATURE)]
float4 main(float2 uv : TEXCOORD) : SV_Target {
  float4 base = Layers[0].Sample(Wrap, uv) + Layers[2].Sample(Wrap, uv);
  return base * tint * Shadow.Sample(Wrap, uv) + Emissive.Sample(Wrap, uv);
}
