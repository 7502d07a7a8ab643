// Both stages have these declarations. Each uses one of them.
StructuredBuffer<float4> Morphs;
StructuredBuffer<float4> Swatches;

float4 main(float4 color : COLOR) : SV_Target {
  return color * Swatches[0];
}
