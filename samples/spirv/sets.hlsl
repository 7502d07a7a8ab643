// A set for each rate of change: frame, material, object.
cbuffer Frame : register(space0) { float4 sun; };
SamplerState Aniso : register(s0, space0);
Texture2D<float4> Albedo : register(space1);
Texture2D<float4> Normal : register(space1);
StructuredBuffer<float4> Tints : register(space2);

float4 main(float2 uv : TEXCOORD) : SV_Target {
  float lit = dot(Normal.Sample(Aniso, uv), sun);
  return Albedo.Sample(Aniso, uv) * Tints[0] * lit;
}
