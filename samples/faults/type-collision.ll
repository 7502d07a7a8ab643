; Ported from Direct3D, where t0, u0 and b0 are three different places.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%__cblayout_Blur = type <{ float }>

@Blur.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Blur, 2, 0) poison
@weight = external hidden addrspace(12) global float, align 4
@Blur.str = private unnamed_addr constant [5 x i8] c"Blur\00", align 1
@Source.str = private unnamed_addr constant [7 x i8] c"Source\00", align 1
@Target.str = private unnamed_addr constant [7 x i8] c"Target\00", align 1
@Offsets.str = private unnamed_addr constant [8 x i8] c"Offsets\00", align 1

define void @main() #0 {
entry:
  %Blur = call target("spirv.VulkanBuffer", %__cblayout_Blur, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Blurs_2_0t(i32 0, i32 0, i32 1, i32 0, ptr @Blur.str)
  store target("spirv.VulkanBuffer", %__cblayout_Blur, 2, 0) %Blur, ptr @Blur.cb, align 8
  %Source = call target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_1_0t(i32 0, i32 0, i32 1, i32 0, ptr @Source.str)
  %Target = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_1t(i32 0, i32 0, i32 1, i32 0, ptr @Target.str)
  %Offsets = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0i32_12_0t(i32 0, i32 0, i32 1, i32 0, ptr @Offsets.str)
  %tid.x = call i32 @llvm.spv.thread.id.i32(i32 0)
  %weight = load float, ptr addrspace(12) @weight, align 4
  %lane = insertelement <4 x float> poison, float %weight, i64 0
  %splat = shufflevector <4 x float> %lane, <4 x float> poison, <4 x i32> zeroinitializer
  %Offsets.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_0t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %Offsets, i32 %tid.x)
  %Offsets.value = load i32, ptr addrspace(11) %Offsets.ptr, align 4
  %Source.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0) %Source, i32 %Offsets.value)
  %Source.value = load <4 x float>, ptr addrspace(11) %Source.ptr, align 4
  %product = fmul <4 x float> %Source.value, %splat
  %Target.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %Target, i32 %tid.x)
  store <4 x float> %product, ptr addrspace(11) %Target.ptr, align 4
  ret void
}

declare target("spirv.VulkanBuffer", %__cblayout_Blur, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Blurs_2_0t(i32, i32, i32, i32, ptr)
declare target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_1_0t(i32, i32, i32, i32, ptr)
declare target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_1t(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0i32_12_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.thread.id.i32(i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_0t.i32(target("spirv.VulkanBuffer", [0 x i32], 12, 0), i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0), i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}

!0 = !{ptr @Blur.cb, ptr addrspace(12) @weight}
