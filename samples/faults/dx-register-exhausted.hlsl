// Pages takes every t register, and leaves none for Table.
Buffer<float4> Pages[] : register(t0);
StructuredBuffer<uint> Table;
RWBuffer<float4> Output;

[numthreads(1, 1, 1)]
void main() { Output[0] = Pages[Table[0]][0]; }
