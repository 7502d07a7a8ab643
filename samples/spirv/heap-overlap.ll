; Three types from one heap become three arrays on one binding.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%__cblayout_Draw = type <{ i32 }>

@Draw.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Draw, 2, 0) poison
@meshIndex = external hidden addrspace(12) global i32, align 4
@Draw.str = private unnamed_addr constant [5 x i8] c"Draw\00", align 1
@Lights.str = private unnamed_addr constant [7 x i8] c"Lights\00", align 1

define void @main() #0 {
entry:
  %Draw = call target("spirv.VulkanBuffer", %__cblayout_Draw, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Draws_2_0t(i32 0, i32 0, i32 1, i32 0, ptr @Draw.str)
  store target("spirv.VulkanBuffer", %__cblayout_Draw, 2, 0) %Draw, ptr @Draw.cb, align 8
  %Lights = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32 0, i32 0, i32 1, i32 0, ptr @Lights.str)
  %tid.x = call i32 @llvm.spv.thread.id.i32(i32 0)
  %meshIndex = load i32, ptr addrspace(12) @meshIndex, align 4
  %mesh = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromheap.tspirv.VulkanBuffer_a0v4f32_12_0t(i32 %meshIndex)
  %ramp = call target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromheap.tspirv.Image_f32_5_2_0_0_1_0t(i32 3)
  %fog = call target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromheap.tspirv.Image_f32_5_2_0_0_1_0t(i32 4)
  %frame = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefromheap.tspirv.Image_f32_5_2_0_0_2_1t(i32 7)
  %mesh.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) %mesh, i32 %tid.x)
  %mesh.value = load <4 x float>, ptr addrspace(11) %mesh.ptr, align 4
  %Lights.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) %Lights, i32 0)
  %Lights.value = load <4 x float>, ptr addrspace(11) %Lights.ptr, align 4
  %product = fmul <4 x float> %Lights.value, %mesh.value
  %ramp.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0) %ramp, i32 %tid.x)
  %ramp.value = load <4 x float>, ptr addrspace(11) %ramp.ptr, align 4
  %product.1 = fmul <4 x float> %product, %ramp.value
  %fog.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0) %fog, i32 %tid.x)
  %fog.value = load <4 x float>, ptr addrspace(11) %fog.ptr, align 4
  %sum = fadd <4 x float> %fog.value, %product.1
  %frame.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %frame, i32 %tid.x)
  store <4 x float> %sum, ptr addrspace(11) %frame.ptr, align 4
  ret void
}

declare target("spirv.VulkanBuffer", %__cblayout_Draw, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Draws_2_0t(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.thread.id.i32(i32)
declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromheap.tspirv.VulkanBuffer_a0v4f32_12_0t(i32)
declare target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromheap.tspirv.Image_f32_5_2_0_0_1_0t(i32)
declare target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefromheap.tspirv.Image_f32_5_2_0_0_2_1t(i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0), i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0), i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}

!0 = !{ptr @Draw.cb, ptr addrspace(12) @meshIndex}
