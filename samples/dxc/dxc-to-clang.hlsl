// A culling shader that leaves its bindings to the compiler: dxc -spirv today, clang tomorrow.
// Press C to switch between the two.

float maxDistance;                   // A loose variable, which goes into $Globals.
StructuredBuffer<float4> Bounds;
Texture2D<float> Spare;              // Left over from an experiment.
AppendStructuredBuffer<uint> Visible;
RWBuffer<uint> Statistics;

[numthreads(64, 1, 1)]
void main(uint3 tid : SV_DispatchThreadID) {
  float4 sphere = Bounds[tid.x];
  if (sphere.z - sphere.w < maxDistance)
    Visible.Append(tid.x);
  Statistics[tid.x] = 1;
}
