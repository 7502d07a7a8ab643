; Tone mapping. Every resource says where it goes.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%__cblayout_Grade = type <{ float }>

@Grade.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Grade, 2, 0) poison
@exposure = external hidden addrspace(12) global float, align 4
@Grade.str = private unnamed_addr constant [6 x i8] c"Grade\00", align 1
@Scene.str = private unnamed_addr constant [6 x i8] c"Scene\00", align 1
@Bilinear.str = private unnamed_addr constant [9 x i8] c"Bilinear\00", align 1
@Output.str = private unnamed_addr constant [7 x i8] c"Output\00", align 1

define void @main() #0 {
entry:
  %Grade = call target("spirv.VulkanBuffer", %__cblayout_Grade, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Grades_2_0t(i32 0, i32 0, i32 1, i32 0, ptr @Grade.str)
  store target("spirv.VulkanBuffer", %__cblayout_Grade, 2, 0) %Grade, ptr @Grade.cb, align 8
  %Scene = call target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_1_2_0_0_1_0t(i32 0, i32 1, i32 1, i32 0, ptr @Scene.str)
  %Bilinear = call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding.tspirv.Samplert(i32 0, i32 2, i32 1, i32 0, ptr @Bilinear.str)
  %Output = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_1t(i32 0, i32 5, i32 1, i32 0, ptr @Output.str)
  %tid.x = call i32 @llvm.spv.thread.id.i32(i32 0)
  %x = uitofp i32 %tid.x to float
  %product = fmul float %x, 1.562500e-02
  %lane = insertelement <2 x float> poison, float %product, i64 0
  %splat = shufflevector <2 x float> %lane, <2 x float> poison, <2 x i32> zeroinitializer
  %Scene.texel = call <4 x float> @llvm.spv.resource.samplelevel.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %Scene, target("spirv.Sampler") %Bilinear, <2 x float> %splat, float 0.000000e+00, <2 x i32> zeroinitializer)
  %exposure = load float, ptr addrspace(12) @exposure, align 4
  %lane.1 = insertelement <4 x float> poison, float %exposure, i64 0
  %splat.1 = shufflevector <4 x float> %lane.1, <4 x float> poison, <4 x i32> zeroinitializer
  %product.1 = fmul <4 x float> %splat.1, %Scene.texel
  %saturate = call <4 x float> @llvm.spv.saturate.v4f32(<4 x float> %product.1)
  %Output.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %Output, i32 %tid.x)
  store <4 x float> %saturate, ptr addrspace(11) %Output.ptr, align 4
  ret void
}

declare target("spirv.VulkanBuffer", %__cblayout_Grade, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Grades_2_0t(i32, i32, i32, i32, ptr)
declare target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_1_2_0_0_1_0t(i32, i32, i32, i32, ptr)
declare target("spirv.Sampler") @llvm.spv.resource.handlefrombinding.tspirv.Samplert(i32, i32, i32, i32, ptr)
declare target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_1t(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.thread.id.i32(i32)
declare <4 x float> @llvm.spv.resource.samplelevel.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0), target("spirv.Sampler"), <2 x float>, float, <2 x i32>)
declare <4 x float> @llvm.spv.saturate.v4f32(<4 x float>)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}

!0 = !{ptr @Grade.cb, ptr addrspace(12) @exposure}
