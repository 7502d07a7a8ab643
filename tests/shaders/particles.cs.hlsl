// Moves live particles through a vortex and bounces them off the ground.
struct Particle {
  float3 position;
  float life;
  float3 velocity;
  uint seed;
};

cbuffer Frame : register(b0) {
  float3 gravity;
  float elapsed;
};
ConsumeStructuredBuffer<Particle> previous : register(u1);
AppendStructuredBuffer<Particle> next : register(u2);

// The bits become the mantissa of a float in [1, 2).
float random(uint seed) { return asfloat(0x3f800000u | (reversebits(seed * 747796405u) >> 9)) - 1; }

[numthreads(64, 1, 1)]
void main() {
  Particle p = previous.Consume();
  float s, c;
  sincos(fmod(p.life + random(p.seed), 1) * radians(360), s, c);
  float3 swirl = cross(float3(0, 1, 0), p.position);
  swirl.xz = mul(float2x2(c, -s, s, c), swirl.xz);

  p.velocity += (gravity + swirl * rsqrt(1 + dot(swirl, swirl))) * elapsed;
  p.position = mad(p.velocity, elapsed, p.position);
  p.velocity = lerp(p.velocity, reflect(p.velocity, float3(0, 1, 0)) * 0.6, step(p.position.y, 0));
  p.position.y = abs(p.position.y);
  p.life -= elapsed;
  if (p.life > 0)
    next.Append(p);
}
