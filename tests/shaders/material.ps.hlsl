// GGX shading of a cut-out material whose textures are picked for each pixel.
struct Light {
  float3 direction;
  float exposure;
  float3 color;
  float cutoff;
};
ConstantBuffer<Light> sun : register(b0);
SamplerState trilinear : register(s1);
Texture2D<float4> surface : register(t2);
Texture2D<float4> albedos[16] : register(t0, space1);

static const float PI = 3.14159265;

float distribution(float nh, float roughness) {
  float a2 = pow(roughness, 4);
  float d = nh * nh * (a2 - 1) + 1;
  return a2 / (PI * d * d);
}

float4 main(float3 normal : NORMAL, float3 toEye : VIEW, float2 uv : TEXCOORD0, float layer : LAYER) : SV_Target {
  float4 albedo = albedos[NonUniformResourceIndex((uint)round(layer))].Sample(trilinear, uv);
  clip(albedo.a - sun.cutoff);

  float2 metalRough = surface.Sample(trilinear, uv).xy;
  float3 n = normalize(normal);
  float3 v = normalize(toEye);
  float3 h = normalize(v - sun.direction);
  float roughness = clamp(metalRough.y + length(fwidth(n)), 0.05, 1);

  float3 f0 = lerp(0.04, albedo.rgb, metalRough.x);
  float3 fresnel = lerp(f0, 1, pow(1 - saturate(dot(v, h)), 5));
  float3 brdf = albedo.rgb * (1 - metalRough.x) / PI + fresnel * distribution(saturate(dot(n, h)), roughness) / 4;
  float3 color = brdf * sun.color * saturate(dot(n, -sun.direction));
  color += f0 * smoothstep(-0.2, 1, reflect(-v, n).y);

  color = 1 - exp2(-color * sun.exposure);
  return float4(select(color < 0.0031308, color * 12.92, 1.055 * pow(color, 1 / 2.4) - 0.055), 1);
}
