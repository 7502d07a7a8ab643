; Shadow cascades and a table of decals. An array is one binding.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@Point.str = private unnamed_addr constant [6 x i8] c"Point\00", align 1
@Shaded.str = private unnamed_addr constant [7 x i8] c"Shaded\00", align 1
@Cascades.str = private unnamed_addr constant [9 x i8] c"Cascades\00", align 1
@Decals.str = private unnamed_addr constant [7 x i8] c"Decals\00", align 1

define void @main() #0 {
entry:
  %Point = call target("spirv.Sampler") @llvm.spv.resource.handlefromimplicitbinding.tspirv.Samplert(i32 0, i32 0, i32 1, i32 0, ptr @Point.str)
  %Shaded = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_1t(i32 1, i32 0, i32 1, i32 0, ptr @Shaded.str)
  %tid.x = call i32 @llvm.spv.thread.id.i32(i32 0)
  %group.x = call i32 @llvm.spv.group.id.i32(i32 0)
  %Cascades = call target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_1_2_0_0_1_0t(i32 0, i32 0, i32 4, i32 3, ptr @Cascades.str)
  %Cascades.texel = call <4 x float> @llvm.spv.resource.samplelevel.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %Cascades, target("spirv.Sampler") %Point, <2 x float> splat (float 5.000000e-01), float 0.000000e+00, <2 x i32> zeroinitializer)
  %Decals = call target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_5_2_0_0_1_0t(i32 3, i32 0, i32 0, i32 %group.x, ptr @Decals.str)
  %Decals.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0) %Decals, i32 %tid.x)
  %Decals.value = load <4 x float>, ptr addrspace(11) %Decals.ptr, align 4
  %product = fmul <4 x float> %Decals.value, %Cascades.texel
  %Shaded.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) %Shaded, i32 %tid.x)
  store <4 x float> %product, ptr addrspace(11) %Shaded.ptr, align 4
  ret void
}

declare target("spirv.Sampler") @llvm.spv.resource.handlefromimplicitbinding.tspirv.Samplert(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_1t(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.thread.id.i32(i32)
declare i32 @llvm.spv.group.id.i32(i32)
declare target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_1_2_0_0_1_0t(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.spv.resource.samplelevel.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0), target("spirv.Sampler"), <2 x float>, float, <2 x i32>)
declare target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_5_2_0_0_1_0t(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0), i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
