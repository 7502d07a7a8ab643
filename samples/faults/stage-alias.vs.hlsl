// Both stages have these declarations. Each uses one of them.
StructuredBuffer<float4> Morphs;
StructuredBuffer<float4> Swatches;

float4 main(float4 position : POSITION) : SV_Position {
  return position + Morphs[0];
}
