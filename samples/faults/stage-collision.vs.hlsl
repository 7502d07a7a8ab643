// All that this stage declares is pinned.
[[vk::binding(0, 0)]] cbuffer Camera { float4 jitter; };

float4 main(float4 position : POSITION) : SV_Position {
  return position + jitter;
}
