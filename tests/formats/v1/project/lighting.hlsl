#include "camera.hlsli"
Buffer<float4> Shadows : register(t0);

float4 Main() : SV_Target {
#ifdef SHADOWS
  return jitter * Shadows[0];
#else
  return jitter;
#endif
}
