// Ranges, gaps and spaces. Each implicit array takes the lowest gap that holds it.
RWBuffer<float> Depth : register(u2);
RWBuffer<float> History[2] : register(u6);
RWBuffer<float> Mips[3];
RWBuffer<float> Edges;
RWBuffer<float> Tiles[4];
Buffer<float> Pages[] : register(space1);

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID, uint3 group : SV_GroupID) {
  float depth = Depth[tid.x] + History[1][tid.x] + Pages[group.x][tid.x];
  Mips[2][tid.x] = depth;
  Edges[tid.x] = depth;
  Tiles[group.y][tid.x] = depth;
}
