cbuffer Camera : register(b0) { float4 jitter; };
