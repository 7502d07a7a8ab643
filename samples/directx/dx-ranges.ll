; Ranges, gaps and spaces. Each implicit array takes the lowest gap that holds it.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

@Depth.str = private unnamed_addr constant [6 x i8] c"Depth\00", align 1
@Edges.str = private unnamed_addr constant [6 x i8] c"Edges\00", align 1
@History.str = private unnamed_addr constant [8 x i8] c"History\00", align 1
@Pages.str = private unnamed_addr constant [6 x i8] c"Pages\00", align 1
@Mips.str = private unnamed_addr constant [5 x i8] c"Mips\00", align 1
@Tiles.str = private unnamed_addr constant [6 x i8] c"Tiles\00", align 1

define void @main() #0 {
entry:
  %Depth = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_f32_1_0_0t(i32 0, i32 2, i32 1, i32 0, ptr @Depth.str)
  %Edges = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_f32_1_0_0t(i32 1, i32 0, i32 1, i32 0, ptr @Edges.str)
  %tid.x = call i32 @llvm.dx.thread.id(i32 0)
  %group.x = call i32 @llvm.dx.group.id(i32 0)
  %group.y = call i32 @llvm.dx.group.id(i32 1)
  %Depth.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_1_0_0t.i32(target("dx.TypedBuffer", float, 1, 0, 0) %Depth, i32 %tid.x)
  %Depth.value = load float, ptr %Depth.ptr, align 4
  %History = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_f32_1_0_0t(i32 0, i32 6, i32 2, i32 1, ptr @History.str)
  %History.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_1_0_0t.i32(target("dx.TypedBuffer", float, 1, 0, 0) %History, i32 %tid.x)
  %History.value = load float, ptr %History.ptr, align 4
  %sum = fadd float %History.value, %Depth.value
  %Pages = call target("dx.TypedBuffer", float, 0, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_f32_0_0_0t(i32 3, i32 1, i32 0, i32 %group.x, ptr @Pages.str)
  %Pages.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_0_0_0t.i32(target("dx.TypedBuffer", float, 0, 0, 0) %Pages, i32 %tid.x)
  %Pages.value = load float, ptr %Pages.ptr, align 4
  %sum.1 = fadd float %sum, %Pages.value
  %Mips = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_f32_1_0_0t(i32 0, i32 0, i32 3, i32 2, ptr @Mips.str)
  %Mips.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_1_0_0t.i32(target("dx.TypedBuffer", float, 1, 0, 0) %Mips, i32 %tid.x)
  store float %sum.1, ptr %Mips.ptr, align 4
  %Edges.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_1_0_0t.i32(target("dx.TypedBuffer", float, 1, 0, 0) %Edges, i32 %tid.x)
  store float %sum.1, ptr %Edges.ptr, align 4
  %Tiles = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_f32_1_0_0t(i32 2, i32 0, i32 4, i32 %group.y, ptr @Tiles.str)
  %Tiles.ptr = call ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_1_0_0t.i32(target("dx.TypedBuffer", float, 1, 0, 0) %Tiles, i32 %tid.x)
  store float %sum.1, ptr %Tiles.ptr, align 4
  ret void
}

declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.TypedBuffer_f32_1_0_0t(i32, i32, i32, i32, ptr)
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_f32_1_0_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.dx.thread.id(i32)
declare i32 @llvm.dx.group.id(i32)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_1_0_0t.i32(target("dx.TypedBuffer", float, 1, 0, 0), i32)
declare target("dx.TypedBuffer", float, 0, 0, 0) @llvm.dx.resource.handlefromimplicitbinding.tdx.TypedBuffer_f32_0_0_0t(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.TypedBuffer_f32_0_0_0t.i32(target("dx.TypedBuffer", float, 0, 0, 0), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!dx.valver = !{!0}

!0 = !{i32 1, i32 8}
