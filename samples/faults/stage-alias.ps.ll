; Both stages have these declarations. Each uses one of them.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@Swatches.str = private unnamed_addr constant [9 x i8] c"Swatches\00", align 1
@COLOR0 = external hidden thread_local addrspace(7) externally_initialized constant <4 x float>, !spirv.Decorations !0
@SV_Target0 = external hidden thread_local addrspace(8) global <4 x float>, !spirv.Decorations !0

define void @main() #0 {
entry:
  %Swatches = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32 1, i32 0, i32 1, i32 0, ptr @Swatches.str)
  %color = load <4 x float>, ptr addrspace(7) @COLOR0, align 4
  %Swatches.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) %Swatches, i32 0)
  %Swatches.value = load <4 x float>, ptr addrspace(11) %Swatches.ptr, align 4
  %product = fmul <4 x float> %Swatches.value, %color
  store <4 x float> %product, ptr addrspace(8) @SV_Target0, align 4
  ret void
}

declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0), i32)

attributes #0 = { "hlsl.shader"="pixel" }

!0 = !{!1}
!1 = !{i32 30, i32 0}
