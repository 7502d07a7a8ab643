"""What HLSL's own functions do to values, where that is more than computing one."""

import re
from functools import lru_cache

from ....model.heap import Heap
from ..parsing.builtin_types import shape_of
from ..parsing.symbols import HlslType, VariableSymbol
from .graph import FLATTENED, Graph, Op
from .values import Data, Record, Value, join, shaped

HEAPS = {heap.value: heap for heap in (Heap.RESOURCE, Heap.SAMPLER)}
_VARYING = re.compile(
    r"WaveGetLaneIndex|WaveIsFirstLane|Wave(?:Multi)?Prefix\w+|WaveMatch|DispatchRaysIndex"
    r"|Instance(?:ID|Index)|(?:Primitive|Geometry)Index|HitKind|RayTCurrent"
    r"|(?:World|Object)Ray(?:Origin|Direction)"
)
_UNIFORM = re.compile(r"WaveReadLane(?:First|At)|WaveActive\w+")
_WITH_EFFECT = re.compile(
    r"discard|clip|ReportHit|CallShader|DispatchMesh|printf|SetMeshOutputCounts"
    r"|IgnoreHit|AcceptHitAndEndSearch|RawBufferStore|Interlocked\w+"
)
_FILLING = frozenset({"sincos", "modf", "frexp", "asuint"})
"""They give results through arguments after the first, and do nothing else."""
_UNIFORM_SEMANTICS = frozenset(
    {"sv_groupid", "sv_viewid", "sv_startvertexlocation", "sv_startinstancelocation"}
)
_THREAD_SEMANTICS = frozenset({"sv_dispatchthreadid", "sv_groupthreadid"})
_UNIFORM_BUILTINS = frozenset({"DrawIndex", "BaseVertex", "BaseInstance", "DeviceIndex"})


@lru_cache(maxsize=4096)
def is_impure(name: str) -> bool:
    """Whether a function that names it does more than compute from its arguments."""
    special = name in HEAPS or name == "NonUniformResourceIndex"
    return special or any(own.fullmatch(name) for own in (_VARYING, _UNIFORM, _WITH_EFFECT))


@lru_cache(maxsize=4096)
def has_effect(name: str) -> bool:
    return _WITH_EFFECT.fullmatch(name) is not None


def fills_arguments(name: str) -> bool:
    return name in _FILLING


@lru_cache(maxsize=4096)
def operation_of(name: str) -> Op | None:
    if name == "NonUniformResourceIndex":
        return Op.MARK
    if _VARYING.fullmatch(name):
        return Op.INPUT
    return Op.WAVE if _UNIFORM.fullmatch(name) else None


def stage_input(graph: Graph, variable: VariableSymbol, type: HlslType, prefix: str = "") -> Value:
    """What a parameter of an entry point starts as."""
    name, at = prefix + variable.name, variable.at
    if type.struct and not type.lengths and not prefix:
        fields = type.fields()
        return Record(type, {f.name: stage_input(graph, f, own, f"{name}.") for f, own in fields})
    if variable.semantic in _THREAD_SEMANTICS:
        axes = {axis: graph.add(Op.THREAD, (), at, f"{name}.{axis}") for axis in "xyz"}
        for number, node in enumerate(axes.values()):
            node.number = number
        known = {axis: Data((node,)) for axis, node in axes.items()}
        shape = shape_of(type)
        return (
            known["x"] if shape and shape.rows == 1 else Record(None, known, join(known.values()))
        )
    builtin = next(iter(variable.attributes.get("vk::builtin", ())), "")
    is_uniform = (
        variable.semantic in _UNIFORM_SEMANTICS
        or builtin in _UNIFORM_BUILTINS
        or not {"uniform", "payload"}.isdisjoint(variable.qualifiers)
    )
    node = graph.add(Op.UNIFORM if is_uniform else Op.INPUT, (), at, name)
    if variable.semantic == "sv_groupindex":
        node.op, node.number = Op.THREAD, FLATTENED
    return shaped(Data((node,)), type)
