#ifdef WIDE
RWBuffer<uint4> Target : register(u0);
#else
RWBuffer<uint> Target : register(u0);
#endif
[numthreads(1, 1, 1)] void main() { Target[0] = MODE; }
