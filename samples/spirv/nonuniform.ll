; Each thread picks its own material, and says so.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@MaterialOf.str = private unnamed_addr constant [11 x i8] c"MaterialOf\00", align 1
@Colors.str = private unnamed_addr constant [7 x i8] c"Colors\00", align 1
@Materials.str = private unnamed_addr constant [10 x i8] c"Materials\00", align 1

define void @main() #0 {
entry:
  %MaterialOf = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_0t(i32 0, i32 0, i32 1, i32 0, ptr @MaterialOf.str)
  %Colors = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_1t(i32 1, i32 0, i32 1, i32 0, ptr @Colors.str)
  %tid.x = call i32 @llvm.spv.thread.id.i32(i32 0)
  %MaterialOf.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_0t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %MaterialOf, i32 %tid.x)
  %MaterialOf.value = load i32, ptr addrspace(11) %MaterialOf.ptr, align 4
  %material = call i32 @llvm.spv.resource.nonuniformindex(i32 %MaterialOf.value)
  %wrapped = and i32 %material, 15
  %Materials = call target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_5_2_0_0_1_0t(i32 0, i32 0, i32 16, i32 %wrapped, ptr @Materials.str)
  %Materials.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0) %Materials, i32 0)
  %Materials.value = load <4 x float>, ptr addrspace(11) %Materials.ptr, align 4
  %Colors.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) %Colors, i32 %tid.x)
  store <4 x float> %Materials.value, ptr addrspace(11) %Colors.ptr, align 4
  ret void
}

declare target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_0t(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_1t(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.thread.id.i32(i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_0t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 0), i32)
declare i32 @llvm.spv.resource.nonuniformindex(i32)
declare target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_5_2_0_0_1_0t(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0), i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
