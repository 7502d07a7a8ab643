; Particles move from one queue to another. Each queue has a hidden counter.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%__cblayout_Step = type <{ <4 x float> }>

@Alive.str = private unnamed_addr constant [6 x i8] c"Alive\00", align 1
@Survivors.str = private unnamed_addr constant [10 x i8] c"Survivors\00", align 1
@Step.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Step, 2, 0) poison
@gravity = external hidden addrspace(12) global <4 x float>, align 4
@Step.str = private unnamed_addr constant [5 x i8] c"Step\00", align 1

define void @main() #0 {
entry:
  %Alive = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v4f32_12_1t(i32 0, i32 1, i32 1, i32 0, ptr @Alive.str)
  %Alive.counter = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding.tspirv.VulkanBuffer_i32_12_1t.tspirv.VulkanBuffer_a0v4f32_12_1t(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) %Alive, i32 0, i32 0)
  %Survivors = call target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v4f32_12_1t(i32 0, i32 2, i32 1, i32 0, ptr @Survivors.str)
  %Survivors.counter = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding.tspirv.VulkanBuffer_i32_12_1t.tspirv.VulkanBuffer_a0v4f32_12_1t(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) %Survivors, i32 1, i32 0)
  %Step = call target("spirv.VulkanBuffer", %__cblayout_Step, 2, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_s___cblayout_Steps_2_0t(i32 2, i32 0, i32 1, i32 0, ptr @Step.str)
  store target("spirv.VulkanBuffer", %__cblayout_Step, 2, 0) %Step, ptr @Step.cb, align 8
  %slot = call i32 @llvm.spv.resource.updatecounter.tspirv.VulkanBuffer_i32_12_1t(target("spirv.VulkanBuffer", i32, 12, 1) %Alive.counter, i8 -1)
  %Alive.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) %Alive, i32 %slot)
  %Alive.value = load <4 x float>, ptr addrspace(11) %Alive.ptr, align 4
  %gravity = load <4 x float>, ptr addrspace(12) @gravity, align 4
  %sum = fadd <4 x float> %gravity, %Alive.value
  %w = extractelement <4 x float> %sum, i64 3
  %keep = fcmp ogt float %w, 0.000000e+00
  br i1 %keep, label %then, label %done

then:
  %slot.1 = call i32 @llvm.spv.resource.updatecounter.tspirv.VulkanBuffer_i32_12_1t(target("spirv.VulkanBuffer", i32, 12, 1) %Survivors.counter, i8 1)
  %Survivors.ptr = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) %Survivors, i32 %slot.1)
  store <4 x float> %sum, ptr addrspace(11) %Survivors.ptr, align 4
  br label %done

done:
  ret void
}

declare target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v4f32_12_1t(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding.tspirv.VulkanBuffer_i32_12_1t.tspirv.VulkanBuffer_a0v4f32_12_1t(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1), i32, i32)
declare target("spirv.VulkanBuffer", %__cblayout_Step, 2, 0) @llvm.spv.resource.handlefromimplicitbinding.tspirv.VulkanBuffer_s___cblayout_Steps_2_0t(i32, i32, i32, i32, ptr)
declare i32 @llvm.spv.resource.updatecounter.tspirv.VulkanBuffer_i32_12_1t(target("spirv.VulkanBuffer", i32, 12, 1), i8)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v4f32_12_1t.i32(target("spirv.VulkanBuffer", [0 x <4 x float>], 12, 1), i32)

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }

!hlsl.cbs = !{!0}

!0 = !{ptr @Step.cb, ptr addrspace(12) @gravity}
