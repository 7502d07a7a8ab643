; Lighting. Two resources are pinned; three take what is left.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%__cblayout_Frame = type <{ i32 }>

@Lights.str = private unnamed_addr constant [7 x i8] c"Lights\00", align 1
@Output.str = private unnamed_addr constant [7 x i8] c"Output\00", align 1
@Normals.str = private unnamed_addr constant [8 x i8] c"Normals\00", align 1
@Frame.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) poison
@light = external hidden addrspace(12) global i32, align 4
@Frame.str = private unnamed_addr constant [6 x i8] c"Frame\00", align 1
@Probes.str = private unnamed_addr constant [7 x i8] c"Probes\00", align 1

define void @main() #0 {
entry:
  %Lights = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32 0, i32 0, i32 1, i32 0, ptr @Lights.str)
  %Output = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_1t(i32 0, i32 1, i32 1, i32 0, ptr @Output.str)
  %Normals = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32 0, i32 3, i32 1, i32 0, ptr @Normals.str)
  %Frame = call target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_s___cblayout_Frames_2_0t(i32 2, i32 0, i32 1, i32 0, ptr @Frame.str)
  store target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) %Frame, ptr @Frame.cb, align 8
  %tid.x = call i32 @llvm.spv.thread.id.i32(i32 0)
  %Normals.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) %Normals, i32 %tid.x)
  %Normals.value = load <4 x float>, ptr addrspace(11) %Normals.ptr, align 4
  %light = load i32, ptr addrspace(12) @light, align 4
  %Lights.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) %Lights, i32 %light)
  %Lights.value = load <4 x float>, ptr addrspace(11) %Lights.ptr, align 4
  %lit = call float @llvm.spv.fdot.v4f32(<4 x float> %Normals.value, <4 x float> %Lights.value)
  %lane = insertelement <4 x float> poison, float %lit, i64 0
  %splat = shufflevector <4 x float> %lane, <4 x float> poison, <4 x i32> zeroinitializer
  %Probes = call target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_5_2_0_0_1_0t(i32 1, i32 0, i32 3, i32 2, ptr @Probes.str)
  %Probes.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0) %Probes, i32 %tid.x)
  %Probes.value = load <4 x float>, ptr addrspace(11) %Probes.ptr, align 4
  %product = fmul <4 x float> %Probes.value, %splat
  %Output.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %Output, i32 %tid.x)
  store <4 x float> %product, ptr addrspace(11) %Output.ptr, align 4
  ret void
}

declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32, i32, i32, i32, ptr)
declare target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_1t(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v4f32_12_0t(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", %__cblayout_Frame, 2, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_s___cblayout_Frames_2_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.thread.id.i32(i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_0t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 0), i32)
declare float @llvm.spv.fdot.v4f32(<4 x float>, <4 x float>)
declare target("spirv.Image", float, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_5_2_0_0_1_0t(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_1_0t.i32(target("spirv.Image", float, 5, 2, 0, 0, 1, 0), i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_1t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 1), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}

!0 = !{ptr @Frame.cb, ptr addrspace(12) @light}
