// Particles move from one queue to another. Each queue has a hidden counter.
[[vk::binding(1, 0)]] ConsumeStructuredBuffer<float4> Alive;
[[vk::binding(2, 0)]] AppendStructuredBuffer<float4> Survivors;
cbuffer Step { float4 gravity; };

[numthreads(64, 1, 1)]
void main() {
  float4 particle = Alive.Consume() + gravity;
  if (particle.w > 0) Survivors.Append(particle);
}
