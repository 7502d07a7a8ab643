; A set for each rate of change: frame, material, object.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

%__cblayout_Frame = type <{ <4 x float> }>

@Frame.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) poison
@sun = external hidden addrspace(12) global <4 x float>, align 4
@Frame.str = private unnamed_addr constant [6 x i8] c"Frame\00", align 1
@Aniso.str = private unnamed_addr constant [6 x i8] c"Aniso\00", align 1
@Albedo.str = private unnamed_addr constant [7 x i8] c"Albedo\00", align 1
@Normal.str = private unnamed_addr constant [7 x i8] c"Normal\00", align 1
@Tints.str = private unnamed_addr constant [6 x i8] c"Tints\00", align 1
@TEXCOORD0 = external hidden thread_local addrspace(7) externally_initialized constant <2 x float>, !spirv.Decorations !0
@SV_Target0 = external hidden thread_local addrspace(8) global <4 x float>, !spirv.Decorations !0

define void @main() #0 {
entry:
  %Frame = call target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_s___cblayout_Frames_2_0t(i32 0, i32 0, i32 1, i32 0, ptr @Frame.str)
  store target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) %Frame, ptr @Frame.cb, align 8
  %Aniso = call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding.tspirv.Samplert(i32 0, i32 0, i32 1, i32 0, ptr @Aniso.str)
  %Albedo = call target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_1_2_0_0_1_0t(i32 1, i32 1, i32 1, i32 0, ptr @Albedo.str)
  %Normal = call target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_1_2_0_0_1_0t(i32 2, i32 1, i32 1, i32 0, ptr @Normal.str)
  %Tints = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32 3, i32 2, i32 1, i32 0, ptr @Tints.str)
  %texcoord = load <2 x float>, ptr addrspace(7) @TEXCOORD0, align 4
  %Normal.texel = call <4 x float> @llvm.spv.resource.sample.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %Normal, target("spirv.Sampler") %Aniso, <2 x float> %texcoord, <2 x i32> zeroinitializer)
  %sun = load <4 x float>, ptr addrspace(12) @sun, align 4
  %lit = call float @llvm.spv.fdot.v4f32(<4 x float> %Normal.texel, <4 x float> %sun)
  %Albedo.texel = call <4 x float> @llvm.spv.resource.sample.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %Albedo, target("spirv.Sampler") %Aniso, <2 x float> %texcoord, <2 x i32> zeroinitializer)
  %Tints.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) %Tints, i32 0)
  %Tints.value = load <4 x float>, ptr addrspace(11) %Tints.ptr, align 4
  %lane = insertelement <4 x float> poison, float %lit, i64 0
  %splat = shufflevector <4 x float> %lane, <4 x float> poison, <4 x i32> zeroinitializer
  %product = fmul <4 x float> %splat, %Albedo.texel
  %product.1 = fmul <4 x float> %product, %Tints.value
  store <4 x float> %product.1, ptr addrspace(8) @SV_Target0, align 4
  ret void
}

declare target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_s___cblayout_Frames_2_0t(i32, i32, i32, i32, ptr)
declare target("spirv.Sampler") @llvm.spv.resource.handlefrombinding.tspirv.Samplert(i32, i32, i32, i32, ptr)
declare target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_1_2_0_0_1_0t(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.spv.resource.sample.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0), target("spirv.Sampler"), <2 x float>, <2 x i32>)
declare float @llvm.spv.fdot.v4f32(<4 x float>, <4 x float>)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0), i32)

attributes #0 = { "hlsl.shader"="pixel" }

!hlsl.cbs = !{!2}

!0 = !{!1}
!1 = !{i32 30, i32 0}
!2 = !{ptr @Frame.cb, ptr addrspace(12) @sun}
