"""What HLSL's own functions do, where that is more than computing a value from their arguments."""

import re
from functools import lru_cache

from ....dataflow.node import Op
from ....model.heap import Heap

HEAPS = {heap.value: heap for heap in (Heap.RESOURCE, Heap.SAMPLER)}
MARK = "NonUniformResourceIndex"
COMPONENTWISE = frozenset({"abs", "asint", "asuint", "clamp", "max", "min", "select"})
"""The functions of whole numbers in which each component depends only on the same component."""
WITH_OUT_ARGUMENTS = frozenset({"sincos", "modf", "frexp", "asuint"})
"""These give results through `out` arguments, and do nothing else."""
_PER_LANE = re.compile(
    r"WaveGetLaneIndex|WaveIsFirstLane|Wave(?:Multi)?Prefix\w+|WaveMatch|DispatchRaysIndex"
    r"|Instance(?:ID|Index)|(?:Primitive|Geometry)Index|HitKind|RayTCurrent"
    r"|(?:World|Object)Ray(?:Origin|Direction)"
)
_PER_WAVE = re.compile(r"WaveReadLane(?:First|At)|WaveActive\w+")
_WITH_EFFECT = re.compile(
    r"discard|clip|ReportHit|CallShader|DispatchMesh|printf|SetMeshOutputCounts"
    r"|IgnoreHit|AcceptHitAndEndSearch|RawBufferStore|Interlocked\w+"
)


def is_impure(name: str) -> bool:
    """Say whether a function that uses this name does more than compute from its arguments."""
    return name in HEAPS or operation_of(name) is not None or has_effect(name)


@lru_cache(maxsize=4096)
def has_effect(name: str) -> bool:
    return _WITH_EFFECT.fullmatch(name) is not None


@lru_cache(maxsize=4096)
def operation_of(name: str) -> Op | None:
    """Return the operation of a function that changes whether a value varies between lanes."""
    if name == MARK:
        return Op.MARK
    if _PER_LANE.fullmatch(name):
        return Op.INPUT
    return Op.WAVE if _PER_WAVE.fullmatch(name) else None
