; Fine on Vulkan. On DirectX, Mips covers t0 to t5.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

@Ramp.str = private unnamed_addr constant [5 x i8] c"Ramp\00", align 1
@Output.str = private unnamed_addr constant [7 x i8] c"Output\00", align 1
@Mips.str = private unnamed_addr constant [5 x i8] c"Mips\00", align 1

define void @main() #0 {
entry:
  %Ramp = call target("dx.TypedBuffer", <4 x float>, 0, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_v4f32_0_0_0t(i32 0, i32 4, i32 1, i32 0, ptr @Ramp.str)
  %Output = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_v4f32_1_0_0t(i32 0, i32 0, i32 1, i32 0, ptr @Output.str)
  %tid.x = call i32 @llvm.dx.thread.id(i32 0)
  %Mips = call target("dx.TypedBuffer", <4 x float>, 0, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_v4f32_0_0_0t(i32 0, i32 0, i32 6, i32 5, ptr @Mips.str)
  %Mips.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_0_0_0t.i32(target("dx.TypedBuffer", <4 x float>, 0, 0, 0) %Mips, i32 %tid.x)
  %Mips.value = load <4 x float>, ptr %Mips.ptr, align 4
  %Ramp.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_0_0_0t.i32(target("dx.TypedBuffer", <4 x float>, 0, 0, 0) %Ramp, i32 %tid.x)
  %Ramp.value = load <4 x float>, ptr %Ramp.ptr, align 4
  %product = fmul <4 x float> %Ramp.value, %Mips.value
  %Output.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_1_0_0t.i32(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %Output, i32 %tid.x)
  store <4 x float> %product, ptr %Output.ptr, align 4
  ret void
}

declare target("dx.TypedBuffer", <4 x float>, 0, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_v4f32_0_0_0t(i32, i32, i32, i32, ptr)
declare target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_v4f32_1_0_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.thread.id(i32)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_0_0_0t.i32(target("dx.TypedBuffer", <4 x float>, 0, 0, 0), i32)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_1_0_0t.i32(target("dx.TypedBuffer", <4 x float>, 1, 0, 0), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!dx.valver = !{!0}

!0 = !{i32 1, i32 8}
