#include "camera.hlsli"
Buffer<float4> Noise : register(t0);

float4 main(float4 position : POSITION) : SV_Position { return position + jitter + Noise[0]; }
