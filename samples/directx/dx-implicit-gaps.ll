; The shader of implicit-gaps, compiled for DirectX.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

%__cblayout_Frame = type <{ i32 }>

@Lights.str = private unnamed_addr constant [7 x i8] c"Lights\00", align 1
@Output.str = private unnamed_addr constant [7 x i8] c"Output\00", align 1
@Normals.str = private unnamed_addr constant [8 x i8] c"Normals\00", align 1
@Frame.cb = internal global target("dx.CBuffer", %__cblayout_Frame) poison
@light = external hidden addrspace(2) global i32, align 4
@Frame.str = private unnamed_addr constant [6 x i8] c"Frame\00", align 1
@Probes.str = private unnamed_addr constant [7 x i8] c"Probes\00", align 1

define void @main() #0 {
entry:
  %Lights = call target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_v4f32_0_0t(i32 0, i32 0, i32 1, i32 0, ptr @Lights.str)
  %Output = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_v4f32_1_0_0t(i32 0, i32 1, i32 1, i32 0, ptr @Output.str)
  %Normals = call target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_v4f32_0_0t(i32 0, i32 3, i32 1, i32 0, ptr @Normals.str)
  %Frame = call target("dx.CBuffer", %__cblayout_Frame) @llvm.dx.resource.handlefromimplicitbinding.tdx.CBuffer_s___cblayout_Framest(i32 2, i32 0, i32 1, i32 0, ptr @Frame.str)
  store target("dx.CBuffer", %__cblayout_Frame) %Frame, ptr @Frame.cb, align 4
  %tid.x = call i32 @llvm.dx.thread.id(i32 0)
  %Normals.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_0_0t.i32(target("dx.RawBuffer", <4 x float>, 0, 0) %Normals, i32 %tid.x)
  %Normals.value = load <4 x float>, ptr %Normals.ptr, align 4
  %light = load i32, ptr addrspace(2) @light, align 4
  %Lights.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_0_0t.i32(target("dx.RawBuffer", <4 x float>, 0, 0) %Lights, i32 %light)
  %Lights.value = load <4 x float>, ptr %Lights.ptr, align 4
  %lit = call float @llvm.dx.fdot.v4f32(<4 x float> %Normals.value, <4 x float> %Lights.value)
  %lane = insertelement <4 x float> poison, float %lit, i64 0
  %splat = shufflevector <4 x float> %lane, <4 x float> poison, <4 x i32> zeroinitializer
  %Probes = call target("dx.TypedBuffer", <4 x float>, 0, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_v4f32_0_0_0t(i32 1, i32 0, i32 3, i32 2, ptr @Probes.str)
  %Probes.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_0_0_0t.i32(target("dx.TypedBuffer", <4 x float>, 0, 0, 0) %Probes, i32 %tid.x)
  %Probes.value = load <4 x float>, ptr %Probes.ptr, align 4
  %product = fmul <4 x float> %Probes.value, %splat
  %Output.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_1_0_0t.i32(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %Output, i32 %tid.x)
  store <4 x float> %product, ptr %Output.ptr, align 4
  ret void
}

declare target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_v4f32_0_0t(i32, i32, i32, i32, ptr)
declare target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_v4f32_1_0_0t(i32, i32, i32, i32, ptr)
declare target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_v4f32_0_0t(i32, i32, i32, i32, ptr)
declare target("dx.CBuffer", %__cblayout_Frame) @llvm.dx.resource.handlefromimplicitbinding.tdx.CBuffer_s___cblayout_Framest(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.thread.id(i32)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_0_0t.i32(target("dx.RawBuffer", <4 x float>, 0, 0), i32)
declare float @llvm.dx.fdot.v4f32(<4 x float>, <4 x float>)
declare target("dx.TypedBuffer", <4 x float>, 0, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_v4f32_0_0_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_0_0_0t.i32(target("dx.TypedBuffer", <4 x float>, 0, 0, 0), i32)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_v4f32_1_0_0t.i32(target("dx.TypedBuffer", <4 x float>, 1, 0, 0), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}
!dx.valver = !{!1}

!0 = !{ptr @Frame.cb, ptr addrspace(2) @light}
!1 = !{i32 1, i32 8}
