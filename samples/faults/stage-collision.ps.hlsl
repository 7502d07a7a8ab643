// All that this stage declares is pinned too. But a counter is never declared.
[[vk::binding(1, 0)]] AppendStructuredBuffer<float4> Picked;

float4 main(float4 color : COLOR) : SV_Target {
  Picked.Append(color);
  return color;
}
