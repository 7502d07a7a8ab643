; Below shader model 6.6 a handle names a record. The counter needs no register.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.0-pc-shadermodel6.0-compute"

%__cblayout_View = type <{ i32 }>

@Visible.str = private unnamed_addr constant [8 x i8] c"Visible\00", align 1
@View.cb = internal global target("dx.CBuffer", %__cblayout_View) poison
@level = external hidden addrspace(2) global i32, align 4
@View.str = private unnamed_addr constant [5 x i8] c"View\00", align 1
@Bounds.str = private unnamed_addr constant [7 x i8] c"Bounds\00", align 1

define void @main() #0 {
entry:
  %View = call target("dx.CBuffer", %__cblayout_View) @llvm.dx.resource.handlefromimplicitbinding.tdx.CBuffer_s___cblayout_Viewst(i32 2, i32 0, i32 1, i32 0, ptr @View.str)
  store target("dx.CBuffer", %__cblayout_View) %View, ptr @View.cb, align 4
  %tid.x = call i32 @llvm.dx.thread.id(i32 0)
  %level = load i32, ptr addrspace(2) @level, align 4
  %Bounds = call target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_v4f32_0_0t(i32 0, i32 4, i32 4, i32 %level, ptr @Bounds.str)
  %Bounds.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_0_0t.i32(target("dx.RawBuffer", <4 x float>, 0, 0) %Bounds, i32 %tid.x)
  %field = getelementptr inbounds nuw i8, ptr %Bounds.ptr, i32 12
  %field.1 = load float, ptr %field, align 4
  %keep = fcmp ogt float %field.1, 0.000000e+00
  br i1 %keep, label %then, label %done

then:
  %Visible = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr @Visible.str)
  %slot = call i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0) %Visible, i8 1)
  %Visible.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t.i32(target("dx.RawBuffer", i32, 1, 0) %Visible, i32 %slot)
  store i32 %tid.x, ptr %Visible.ptr, align 4
  br label %done

done:
  ret void
}

declare target("dx.CBuffer", %__cblayout_View) @llvm.dx.resource.handlefromimplicitbinding.tdx.CBuffer_s___cblayout_Viewst(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.thread.id(i32)
declare target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_v4f32_0_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_0_0t.i32(target("dx.RawBuffer", <4 x float>, 0, 0), i32)
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.RawBuffer_i32_1_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.resource.updatecounter.tdx.RawBuffer_i32_1_0t(target("dx.RawBuffer", i32, 1, 0), i8)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_i32_1_0t.i32(target("dx.RawBuffer", i32, 1, 0), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}
!dx.valver = !{!1}

!0 = !{ptr @View.cb, ptr addrspace(2) @level}
!1 = !{i32 1, i32 8}
