target triple = "spirv1.6-unknown-vulkan1.3-compute"
@sink = global i32 0
@s0 = private constant [3 x i8] c"R0\00"
@s1 = private constant [3 x i8] c"R1\00"
define void @main() #0 {
  %v1 = call target("spirv.VulkanBuffer", [0 x i32], 12, 12) @llvm.spv.resource.handlefrombinding(i32 0, i32 6, i32 4, i32 0, ptr @s0)
  %v2 = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v1, i32 3, i32 5)
  %v3 = call i32 @llvm.spv.resource.updatecounter(target("spirv.VulkanBuffer", i32, 12, 1) %v2, i8 1)
  %v4 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v1, i32 0)
  %v5 = load i32, ptr addrspace(11) %v4
  store i32 %v5, ptr @sink
  %v7 = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 11, i32 1, i32 0, i32 0, ptr @s1)
  %v8 = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v7, i32 2147483649, i32 0)
  %v9 = call i32 @llvm.spv.resource.updatecounter(target("spirv.VulkanBuffer", i32, 12, 1 %v8, i8 1)
  %v10 = call i32 @llvm.spv.thread.id(i32 0)
  %v11 = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromheap(i32 2)
  %v12 = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromheap(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v11)
  %v13 = call i32 @llvm.spv.resource.updatecounter(target("spirv.VulkanBuffer", i32, 12, 1) %v12, i8 1)
  %v14 = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %v11, i32 0)
  %v15 = load i32, ptr addrspace(11) %v14
  store i32 %v15, ptr @sink
  ret void
}
attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
