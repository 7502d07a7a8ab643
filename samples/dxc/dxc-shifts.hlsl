// A pixel shader written for Direct3D, compiled for Vulkan with
//   dxc -spirv -fvk-t-shift 10 0 -fvk-s-shift 20 0 -fvk-u-shift 30 0
// Without the shifts, b0, t0, s0 and u0 would all be binding 0.

cbuffer Material : register(b0) { float4 tint; };
Texture2D<float4> Albedo : register(t0);
Texture2D<float4> Emissive : register(t3);
SamplerState Wrap : register(s0);
RWStructuredBuffer<uint> Overdraw : register(u0);

// The shifts are for space 0 alone, and none applies to vk::binding.
TextureCube<float4> Sky : register(t0, space1);
[[vk::binding(2)]] Texture2D<float> Shadow : register(t4);

float4 main(float4 position : SV_Position, float3 normal : NORMAL, float2 uv : TEXCOORD) : SV_Target {
  InterlockedAdd(Overdraw[uint(position.y)], 1);
  float4 light = Sky.Sample(Wrap, normal) * Shadow.Sample(Wrap, uv);
  return Albedo.Sample(Wrap, uv) * tint * light + Emissive.Sample(Wrap, uv);
}
