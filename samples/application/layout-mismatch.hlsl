// Someone added Noise between the others. The application still binds the sampler at 0:1.

Texture2D<float4> Albedo;
Texture2D<float> Noise;
SamplerState Wrap;

float4 main(float2 uv : TEXCOORD) : SV_Target {
  return Albedo.Sample(Wrap, uv) * Noise.Sample(Wrap, uv * 8);
}
