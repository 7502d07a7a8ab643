; All that this stage declares is pinned.
target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-vertex"

%__cblayout_Camera = type <{ <4 x float> }>

@Camera.cb = internal global target("spirv.VulkanBuffer", %__cblayout_Camera, 2, 0) poison
@jitter = external hidden addrspace(12) global <4 x float>, align 4
@Camera.str = private unnamed_addr constant [7 x i8] c"Camera\00", align 1
@POSITION0 = external hidden thread_local addrspace(7) externally_initialized constant <4 x float>, !spirv.Decorations !0
@SV_Position = external hidden thread_local addrspace(8) global <4 x float>, !spirv.Decorations !2

define void @main() #0 {
entry:
  %Camera = call target("spirv.VulkanBuffer", %__cblayout_Camera, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Cameras_2_0t(i32 0, i32 0, i32 1, i32 0, ptr @Camera.str)
  store target("spirv.VulkanBuffer", %__cblayout_Camera, 2, 0) %Camera, ptr @Camera.cb, align 8
  %position = load <4 x float>, ptr addrspace(7) @POSITION0, align 4
  %jitter = load <4 x float>, ptr addrspace(12) @jitter, align 4
  %sum = fadd <4 x float> %jitter, %position
  store <4 x float> %sum, ptr addrspace(8) @SV_Position, align 4
  ret void
}

declare target("spirv.VulkanBuffer", %__cblayout_Camera, 2, 0) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_s___cblayout_Cameras_2_0t(i32, i32, i32, i32, ptr)

attributes #0 = { "hlsl.shader"="vertex" }

!hlsl.cbs = !{!4}

!0 = !{!1}
!1 = !{i32 30, i32 0}
!2 = !{!3}
!3 = !{i32 11, i32 0}
!4 = !{ptr @Camera.cb, ptr addrspace(12) @jitter}
