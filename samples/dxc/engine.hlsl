#include "handles.hlsli"

struct Draw
{
    Handle<StructuredBuffer<Material> > materials;
    Handle<AppendStructuredBuffer<uint> > feedback;
    Handle<TextureCube<float4> > sky;
    uint filter;
};
ConstantBuffer<Draw> draw : register(b0);

float4 main(float2 uv : TEXCOORD, nointerpolation uint index : MATERIAL) : SV_Target
{
    Material material = draw.materials.Get()[index];
    SamplerState filter = FetchSampler(draw.filter);

    float4 albedo = material.albedo.GetVarying().Sample(filter, uv);
    float3 normal = material.normal.Get().Sample(filter, uv).xyz * 2 - 1;
    float4 glow = material.emissive.GetVarying().Sample(filter, uv);
    float blur = material.roughness.GetVarying().Sample(filter, uv).r;

    draw.feedback.Get().Append(material.residency);
    return albedo * draw.sky.Get().SampleLevel(filter, normal, blur * 8) + glow;
}
