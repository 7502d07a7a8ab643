// Linear blend skinning with four bones to a vertex.
cbuffer Camera : register(b0) {
  float4x4 viewProjection;
  float3 eye;
  float fogDensity;
};
cbuffer Object : register(b1) {
  float4x4 world;
  uint firstBone;
};
StructuredBuffer<float4x4> bones : register(t2);

struct Varyings {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float fog : FOG;
};

Varyings main(float3 position : POSITION, float3 normal : NORMAL, uint4 joints : JOINTS, float4 weights : WEIGHTS) {
  weights /= max(dot(weights, 1), 1e-5);
  float4x4 skin = bones[firstBone + joints.x] * weights.x;
  [unroll] for (uint i = 1; i < 4; ++i)
    skin += bones[firstBone + joints[i]] * weights[i];

  float4x4 model = mul(world, skin);
  float4 placed = mul(model, float4(position, 1));

  Varyings result;
  result.position = mul(viewProjection, placed);
  result.normal = normalize(mul(normal, transpose((float3x3)model)));
  result.fog = 1 - exp(-fogDensity * distance(placed.xyz, eye));
  return result;
}
