; Two namespaces, one name. LLVM sees only the name.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@Depth.str = private unnamed_addr constant [6 x i8] c"Depth\00", align 1

define void @main() #0 {
entry:
  %Depth = call target("spirv.Image", float, 5, 2, 0, 0, 2, 3) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_3t(i32 0, i32 0, i32 1, i32 0, ptr @Depth.str)
  %Depth.1 = call target("spirv.Image", float, 5, 2, 0, 0, 2, 3) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_5_2_0_0_2_3t(i32 0, i32 0, i32 1, i32 0, ptr @Depth.str)
  %tid.x = call i32 @llvm.spv.thread.id.i32(i32 0)
  %Depth.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_3t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 3) %Depth, i32 %tid.x)
  %Depth.value = load float, ptr addrspace(11) %Depth.ptr, align 4
  %product = fmul float %Depth.value, 5.000000e-01
  %Depth.1.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_3t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 3) %Depth.1, i32 %tid.x)
  store float %product, ptr addrspace(11) %Depth.1.ptr, align 4
  ret void
}

declare target("spirv.Image", float, 5, 2, 0, 0, 2, 3) @llvm.spv.resource.handlefrombinding.tspirv.Image_f32_5_2_0_0_2_3t(i32, i32, i32, i32, ptr)
declare target("spirv.Image", float, 5, 2, 0, 0, 2, 3) @llvm.spv.resource.handlefromimplicitbinding.tspirv.Image_f32_5_2_0_0_2_3t(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.thread.id.i32(i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.Image_f32_5_2_0_0_2_3t.i32(target("spirv.Image", float, 5, 2, 0, 0, 2, 3), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
