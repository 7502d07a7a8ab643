target triple = "spirv1.6-unknown-vulkan1.3-compute"
@sink = global i32 0
@s0 = private constant [3 x i8] c"R0\00"
@s1 = private constant [3 x i8] c"R2\00"
@s2 = private constant [3 x i8] c"R3\00"
@s3 = private constant [3 x i8] c"R4\00"
@s4 = private constant [3 x i8] c"R5\00"
@s5 = private constant [3 x i8] c"R6\00"
@s6 = private constant [3 x i8] c"R7\00"
@s7 = private constant [3 x i8] c"R8\00"
@s8 = private constant [4 x i8] c"R10\00"
@s9 = private constant [4 x i8] c"R11\00"
@s10 = private constant [4 x i8] c"R12\00"
@s11 = private constant [4 x i8] c"R13\00"
define void @main() #0 {
  %v1 = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 6, i32 1, i32 0, ptr @s0)
  %v2 = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefrombinding(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v1, i32 0, i32 6)
  %v3 = call i32 @llvm.spv.resource.updatecounter(target("spirv.VulkanBuffer", i32, 12, 1) %v2, i8 1)
  %v4 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v1, i32 0)
  %v5 = load i32, ptr addrspace(11) %v4
  store i32 %v5, ptr @sink
  %v7 = call i32 @llvm.spv.thread.id(i32 0)
  %v8 = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromheap(i32 %v7)
  %v9 = call target("spirv.VulkanBuffer", [0 x i31], 12, 0) @llvm.spv.resource.handlefromimplicitbinding(i32 1, i32 1, i32 0, i32 0, ptr @s1)
  %v10 = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 1, i32 1, i32 1, i32 0, ptr @s2)
  %v11 = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v10, i32 35, i32 5)
  %v12 = call i32 @llvm.spv.resource.updatecounter(target("spirv.VulkanBuffer", i32, 12, 1) %v11, i8 1)
  %v13 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v10, i32 0)
  %v14 = load i32, ptr addrspace(11) %v13
  store i32 %v14, ptr @sink
  %v16 = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefromimplicitbinding(i32 2147483649, i32 5, i32 4, i32 0, ptr @s3)
  %v17 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %v16, i32 0)
  %v18 = load i32, ptr addrspace(11) %v17
  store i32 %v18, ptr @sink
  %v20 = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefromimplicitbinding(i32 29, i32 5, i32 0, i32 0, ptr @s4)
  %v21 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %v20, i32 0)
  %v22 = load i32, ptr addrspace(11) %v21
  store i32 %v22, ptr @sink
  %v24 = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefromimplicitbinding(i32 2147483649, i32 5, i32 1, i32 0, ptr @s5)
  %v25 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %v24, i32 0)
  %v26 = load i32, ptr addrspace(11) %v25
  store i32 %v26, ptr @sink
  %v28 = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefromimplicitbinding(i32 2147483648, i32 0, i32 1, i32 0, ptr @s6)
  %v29 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %v28, i32 0)
  %v30 = load i32, ptr addrspace(11) %v29
  store i32 %v30, ptr @sink
  %v32 = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 1, i32 1, i32 1, i32 0, ptr @s7)
  %v33 = call i32 @llvm.spv.thread.id(i32 0)
  %v34 = call:target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromheap(i32 9)
  %v35 = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromheap(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v34)
  %v36 = call i32 @llvm.spv.resource.updatecounter(target("spirv.VulkanBuffer", i32, 12, 1) %v35, i8 1)
  %v37 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v34, i32 0)
  %v38 = load i32, ptr addrspace(11) %v37
  store i32 %v38, ptr @sink
  %v40 = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 2, i32 0, i32 4, i32 0, ptr @s8)
  %v41 = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v40, i32 3, i32 0)
  %v42 = call i32 @llvm.spv.resource.updatecounter(target("spirv.VulkanBuffer", i32, 12, 1) %v41, i8 1)
  %v43 = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 1, i32 1, i32 4, i32 0, ptr @s9)
  %v44 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v43, i32 0)
  %v45 = load i32, ptr addrspace(22) %v44
  store i32 %v45, ptr @sink
  %v47 = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 1, i32 1, i32 0, i32 0, ptr @s10)
  %v48 = call target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24) @llvm.spv.resource.handlefromimplicitbinding(i32 21, i32 5, i32 0, i32 0, ptr @s11)
  %v49 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24) %v48, i32 0)
  %v50 = load i32, ptr addrspace(11) %v49
  store i32 %v50, ptr @sink
  ret void
}
attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
