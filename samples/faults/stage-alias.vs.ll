; Both stages have these declarations. Each uses one of them.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-vertex"

@Morphs.str = private unnamed_addr constant [7 x i8] c"Morphs\00", align 1
@POSITION0 = external hidden thread_local addrspace(7) externally_initialized constant <4 x float>, !spirv.Decorations !0
@SV_Position = external hidden thread_local addrspace(8) global <4 x float>, !spirv.Decorations !2

define void @main() #0 {
entry:
  %Morphs = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32 0, i32 0, i32 1, i32 0, ptr @Morphs.str)
  %position = load <4 x float>, ptr addrspace(7) @POSITION0, align 4
  %Morphs.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) %Morphs, i32 0)
  %Morphs.value = load <4 x float>, ptr addrspace(11) %Morphs.ptr, align 4
  %sum = fadd <4 x float> %Morphs.value, %position
  store <4 x float> %sum, ptr addrspace(8) @SV_Position, align 4
  ret void
}

declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0), i32)

attributes #0 = { "hlsl.shader"="vertex" }

!0 = !{!1}
!1 = !{i32 30, i32 0}
!2 = !{!3}
!3 = !{i32 11, i32 0}
