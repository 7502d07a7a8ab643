"""Lists the names that HLSL has built in, up to shader model 6.10."""

import re
from functools import lru_cache

from .builtin_types import is_builtin_type

_KEYWORDS = """
    if else for while do switch case default break continue return discard true false this sizeof
    static const unsigned precise unroll loop branch flatten fastopt
"""
_INTRINSICS = """
    abort abs acos all and any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan
    atan2 ceil clamp clip cos cosh countbits cross degrees determinant distance dot dot2add dst exp
    exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth
    isfinite isinf isnan isnormal ldexp length lerp lit log log10 log2 mad max min modf msad4 mul
    normalize or pow printf radians rcp reflect refract reversebits round rsqrt saturate select sign
    sin sincos sinh smoothstep source_mark sqrt step tan tanh transpose trunc
    AcceptHitAndEndSearch AddUint64 AllocateRayQuery Barrier CallShader CheckAccessFullyMapped
    ClusterID CreateResourceFromHeap D3DCOLORtoUBYTE4 DebugBreak DispatchMesh DispatchRaysDimensions
    DispatchRaysIndex GeometryIndex GetAttributeAtVertex GetGroupWaveCount GetGroupWaveIndex
    GetRemainingRecursionLevels GetRenderTargetSampleCount GetRenderTargetSamplePosition HitKind
    IgnoreHit InstanceID InstanceIndex IsHelperLane NonUniformResourceIndex PrimitiveIndex RayFlags
    RayTCurrent RayTMin ReportHit SetMeshOutputCounts TraceRay TriangleObjectPositions
"""
_OBJECTS = """
    ResourceDescriptorHeap SamplerDescriptorHeap InputPatch OutputPatch PointStream LineStream
    TriangleStream
"""
_NAMESPACES = "vk dx hlsl"
_IN_NAMESPACES = """
    HitObject MaybeReorderThread IsDebuggingEnabled BufferPointer Literal RawBufferLoad
    RawBufferStore ReadClock SpirvOpaqueType SpirvType integral_constant static_pointer_cast
    reinterpret_pointer_cast ext_execution_mode ext_execution_mode_id CrossDeviceScope DeviceScope
    InvocationScope QueueFamilyScope SubgroupScope WorkgroupScope
"""
"""These names are members of the namespaces above, and may stand alone after `using namespace`."""
_NAMES = frozenset(f"{_KEYWORDS} {_INTRINSICS} {_OBJECTS} {_NAMESPACES} {_IN_NAMESPACES}".split())
_FAMILIES = re.compile(
    r"__\w+|dd[xy](?:_coarse|_fine)?|dot4add_[iu]8packed|(?:un)?pack_\w+|tex(?:[123]D|CUBE)[a-z]*"
    r"|(?:Wave(?:Active|Get|Is|Match|Multi|Prefix|Read)|Quad(?:Any|All|Read)|Interlocked)\w*"
    r"|(?:All|Device|Group)MemoryBarrier(?:WithGroupSync)?|EvaluateAttribute\w+|Process\w+Factors\w*"
    r"|(?:World|Object)Ray(?:Origin|Direction)|(?:ObjectToWorld|WorldToObject)(?:3x4|4x3)?"
    r"|\w*Node(?:Input|Output)\w*"
    r"|(?:RAY|RAYQUERY|RAYTRACING_PIPELINE|STATE_OBJECT|MEMORY_TYPE|BARRIER_SEMANTIC)_FLAG\w*"
    r"|(?:COMMITTED|CANDIDATE|HIT_KIND|CLUSTER_ID|SAMPLER_FEEDBACK)_\w+"
    r"|(?:UAV|GROUP_SHARED|NODE_INPUT|NODE_OUTPUT|ALL)_MEMORY|GROUP_SYNC"
    r"|(?:GROUP|DEVICE|REORDER)_SCOPE"
)
_WITHOUT_DATA = re.compile(
    r"string|(?:Global|Local)RootSignature|Raytracing\w+Config1?|\w+HitGroup|StateObjectConfig"
    r"|SubobjectToExportsAssociation|(?:Blend|DepthStencil|Rasterizer)State"
    r"|(?:Vertex|Pixel|Geometry|Hull|Domain|Compute)Shader|(?:RenderTarget|DepthStencil)View"
)
_RESOURCE_METHOD = re.compile(
    r"(?:Load|Store)[234]?|Sample(?:Cmp)?(?:Bias|Grad|Level|LevelZero)?|Append|Consume|SubpassLoad"
    r"|Gather(?:Cmp)?(?:Red|Green|Blue|Alpha|Raw)?|CalculateLevelOfDetail(?:Unclamped)?"
    r"|GetDimensions|GetSamplePosition|(?:In|De)crementCounter|(?:Interlocked|WriteSampler)\w+"
)


@lru_cache(maxsize=4096)
def is_builtin_name(name: str) -> bool:
    if name in _NAMES or is_builtin_type(name):
        return True
    return _FAMILIES.fullmatch(name) is not None or is_without_data(name)


def is_without_data(type: str) -> bool:
    """Say whether a type is a subobject or an effect's object, which `$Globals` does not hold."""
    return _WITHOUT_DATA.fullmatch(type) is not None


def is_resource_method(name: str) -> bool:
    return _RESOURCE_METHOD.fullmatch(name) is not None


def output_positions(intrinsic: str, count: int) -> range:
    """Return the positions of the `out` and `inout` arguments among the `count` of a call."""
    if intrinsic in ("sincos", "modf", "frexp", "asuint"):
        return range(1, count)
    if intrinsic.startswith("Interlocked"):
        return range(3 if "Compare" in intrinsic else 2, count)
    if intrinsic.startswith("Process"):
        return range(2, count)
    has_payload = intrinsic in ("TraceRay", "CallShader", "Invoke", "GetAttributes")
    return range(max(count - 1, 0) if has_payload else count, count)
