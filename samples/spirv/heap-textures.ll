; Bindless sampling: the textures and the sampler come from the heaps.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%__cblayout_Draw = type <{ i32 }>

@Output.str = private unnamed_addr constant [7 x i8] c"Output\00", align 1
@Draw.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Draw, 2, 0) poison
@albedoIndex = external hidden addrspace(12) global i32, align 4
@Draw.str = private unnamed_addr constant [5 x i8] c"Draw\00", align 1

define void @main() #0 {
entry:
  %Output = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_1t(i32 0, i32 1, i32 1, i32 0, ptr @Output.str)
  %Draw = call target("spirv.VulkanBuffer", %__cblayout_Draw, 2, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_s___cblayout_Draws_2_0t(i32 0, i32 0, i32 1, i32 0, ptr @Draw.str)
  store target("spirv.VulkanBuffer", %__cblayout_Draw, 2, 0) %Draw, ptr @Draw.cb, align 8
  %tid.x = call i32 @llvm.spv.thread.id.i32(i32 0)
  %albedoIndex = load i32, ptr addrspace(12) @albedoIndex, align 4
  %albedo = call target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromheap.tspirv.Image_f32_1_2_0_0_1_0t(i32 %albedoIndex)
  %noise = call target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromheap.tspirv.Image_f32_1_2_0_0_1_0t(i32 2)
  %wrap = call target("spirv.Sampler") @llvm.spv.resource.handlefromheap.tspirv.Samplert(i32 0)
  %albedo.texel = call <4 x float> @llvm.spv.resource.samplelevel.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %albedo, target("spirv.Sampler") %wrap, <2 x float> splat (float 5.000000e-01), float 0.000000e+00, <2 x i32> zeroinitializer)
  %noise.texel = call <4 x float> @llvm.spv.resource.samplelevel.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0) %noise, target("spirv.Sampler") %wrap, <2 x float> splat (float 2.500000e-01), float 0.000000e+00, <2 x i32> zeroinitializer)
  %product = fmul <4 x float> %noise.texel, %albedo.texel
  %Output.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %Output, i32 %tid.x)
  store <4 x float> %product, ptr addrspace(11) %Output.ptr, align 4
  ret void
}

declare target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_1t(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", %__cblayout_Draw, 2, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_s___cblayout_Draws_2_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.thread.id.i32(i32)
declare target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromheap.tspirv.Image_f32_1_2_0_0_1_0t(i32)
declare target("spirv.Sampler") @llvm.spv.resource.handlefromheap.tspirv.Samplert(i32)
declare <4 x float> @llvm.spv.resource.samplelevel.v4f32.tspirv.Image_f32_1_2_0_0_1_0t.tspirv.Samplert.v2f32.v2i32(target("spirv.Image", float, 1, 2, 0, 0, 1, 0), target("spirv.Sampler"), <2 x float>, float, <2 x i32>)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}

!0 = !{ptr @Draw.cb, ptr addrspace(12) @albedoIndex}
