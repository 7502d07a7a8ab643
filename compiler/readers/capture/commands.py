"""Replays command buffers, and keeps one example of each distinct state in which a pipeline ran."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...model.capture.values import (
    CapturedPipeline,
    DescriptorSet,
    Draw,
    PipelineLayout,
    RecordedCall,
    SetBind,
)
from . import limits
from .bind_point import SECONDARIES, BindKind, BindPoint, LayoutStates
from .blocks import Handler
from .decoder import Fields, Undecodable
from .layouts import Layouts
from .objects import Objects
from .pipelines import Pipelines

GRAPHICS, COMPUTE, RAY_TRACING = 0, 1, 1000165000
"""The values of VkPipelineBindPoint."""
_STAGES_OF_POINTS = {GRAPHICS: 0xDF, COMPUTE: 0x20, RAY_TRACING: 0x3F00}
_DRAW_NAMES = {GRAPHICS: "vkCmdDraw", COMPUTE: "vkCmdDispatch", RAY_TRACING: "vkCmdTraceRaysKHR"}
_POINT_NAMES = {GRAPHICS: "GRAPHICS", COMPUTE: "COMPUTE", RAY_TRACING: "RAY_TRACING_KHR"}
_HANDLE_BYTES = 8

Effect = Callable[[int], None]
"""What a decoded call does. It is given the call's number, and serves each repeat of the call."""


class UncheckedDraws(NamedTuple):
    first: RecordedCall
    total: int


class CommandBuffers:
    """Follows what the command buffers of a capture bind and draw.

    Each public method that takes a call and its fields returns the `Effect` of that call.
    """

    def __init__(self, objects: Objects, layouts: Layouts, pipelines: Pipelines):
        self._objects, self._layouts, self._pipelines = objects, layouts, pipelines
        self._states = LayoutStates()
        self._points: dict[int, dict[bytes, BindPoint]] = {key: {} for key in _STAGES_OF_POINTS}
        """For each kind of bind point, that of every command buffer which is being followed."""
        self._examples = 0
        self.unchecked: UncheckedDraws | None = None

    # These calls need only their command buffer, which is always the first argument.

    def begin(self, number: int, arguments: bytes) -> None:
        for points in self._points.values():
            if len(points) >= limits.COMMAND_BUFFERS:
                del points[next(iter(points))]
            points[arguments[:_HANDLE_BYTES]] = BindPoint(self._states)

    def end(self, number: int, arguments: bytes) -> None:
        """Stop following a command buffer, because it has ended or a call was not understood."""
        for points in self._points.values():
            points.pop(arguments[:_HANDLE_BYTES], None)

    def execute(self, number: int, arguments: bytes) -> None:
        """Replay vkCmdExecuteCommands, after which nothing is bound any more."""
        for points in self._points.values():
            if point := points.get(arguments[:_HANDLE_BYTES]):
                point.apply(SECONDARIES, number)
                point.pipeline, point.shaders = None, {}

    def draw_handler(self, name: str, point_kind: int) -> Handler:
        """Return the handler for a draw, a dispatch or a ray trace, which counts the call."""
        points = self._points[point_kind]

        def count_draw(number: int, arguments: bytes) -> None:
            point = points.get(arguments[:_HANDLE_BYTES])
            if point and (
                draw := point.state.draws.get(point.pipeline)
                or self._example(arguments[:_HANDLE_BYTES], point, RecordedCall(number, name))
            ):
                draw.count += 1
            else:
                self.skip_draw(name, number, arguments)

        return count_draw

    def skip_draw(self, name: str, number: int, arguments: bytes) -> None:
        """Count a draw that cannot be checked."""
        first, total = self.unchecked or (RecordedCall(number, name), 0)
        self.unchecked = UncheckedDraws(first, total + 1)

    def _example(self, buffer: bytes, point: BindPoint, call: RecordedCall) -> Draw | None:
        """Return the first draw in a state like this one, or None if the pipeline is not known."""
        if (pipeline := point.pipeline or self._combine_shaders(point)) is None:
            return None
        set_count = len(pipeline.layout.sets) if pipeline.layout else 0
        key = point.state.key[:set_count]
        if self._examples < limits.STATES and pipeline not in point.state.draws:
            self._examples += 1
            if key not in pipeline.draws:
                pipeline.draws[key] = point.example(call, set_count)
                pipeline.draws[key].bound_elsewhere = self._bound_elsewhere(buffer, point)
            point.state.draws[pipeline] = pipeline.draws[key]
        return pipeline.draws.get(key)

    def _bound_elsewhere(self, buffer: bytes, point: BindPoint) -> dict[int, str]:
        """Return the set numbers that the command buffer has bound at its other bind points."""
        return {
            number: _POINT_NAMES[point_kind]
            for point_kind, points in self._points.items()
            if (other := points.get(buffer)) and other is not point
            for number, bound in enumerate(other.state.example)
            if bound
        }

    def _combine_shaders(self, point: BindPoint) -> CapturedPipeline | None:
        """Return the pipeline that the bound shader objects form, if all of them are known."""
        shaders = tuple(shader for _, shader in sorted(point.shaders.items()) if shader)
        if shaders and len(shaders) == len(point.shaders):
            call = RecordedCall(*point.pipeline_bind)
            point.pipeline = self._pipelines.combination(shaders, call)
        return point.pipeline

    def add_missing_draws(self, last_call: int) -> None:
        """Add an example with a count of 0 where the last call leaves a pipeline ready to run.

        A draw that crashes the driver is not recorded, so this may be the draw that did.
        """
        for point_kind, points in self._points.items():
            for buffer, point in points.items():
                if point.last_call == last_call:
                    draw = RecordedCall(last_call + 1, _DRAW_NAMES[point_kind])
                    self._example(buffer, point, draw)

    # These calls are decoded.

    def bind_pipeline(self, call: RecordedCall, fields: Fields) -> Effect:
        buffer, points = _buffer(fields), self._points.get(fields["pipelineBindPoint"], {})
        pipeline = self._pipelines.by_handle.get(fields["pipeline"])

        def effect(number: int) -> None:
            if point := points.get(buffer):
                point.pipeline, point.shaders = pipeline, {}
                point.pipeline_bind = number, call.name

        return effect

    def bind_shaders(self, call: RecordedCall, fields: Fields) -> Effect:
        buffer = _buffer(fields)
        handles = fields["pShaders"] or [0] * len(fields["pStages"])
        targets = [
            (self._points[point_kind], stage, handle)
            for stage, handle in zip(fields["pStages"], handles, strict=False)
            for point_kind in _points_of(stage)
        ]

        def effect(number: int) -> None:
            for points, stage, handle in targets:
                if point := points.get(buffer):
                    point.shaders.pop(stage, None)
                    if handle:
                        point.shaders[stage] = self._pipelines.by_handle.get(handle)
                    point.pipeline, point.pipeline_bind = None, (number, call.name)

        return effect

    def bind_sets(self, call: RecordedCall, fields: Fields) -> Effect:
        """Return the effect of a call that binds sets, in its original or its maintenance6 form."""
        buffer, info = _buffer(fields), _bind_info(fields)
        bind = self._set_bind(call, info)
        kind = BindKind.of(bind)
        targets = [self._points[point_kind] for point_kind in self._point_kinds(info) if bind.sets]

        def effect(number: int) -> None:
            for points in targets:
                if point := points.get(buffer):
                    point.apply(kind, number)

        return effect

    def _set_bind(self, call: RecordedCall, info: Fields) -> SetBind:
        chained = info.get("pNext", {}).get("VkPipelineLayoutCreateInfo")
        if chained and not info["layout"]:
            layout = self._layouts.layout_from(call, chained)
        else:
            layout = self._objects.require(PipelineLayout, info["layout"])
        first = info["firstSet"] if "firstSet" in info else info["set"]
        handles = info.get("pDescriptorSets")
        count = info.get("setCount", 1) if handles is None else len(handles)
        if first + count > limits.SETS:
            raise Undecodable(f"it binds a set past the limit of {limits.SETS}")
        if handles is not None:
            sets = [self._descriptor_set(call, handle) for handle in handles]
        else:
            noun = "pushed descriptors" if "Push" in call.name else "a descriptor buffer"
            sets = [
                DescriptorSet(noun=noun, handle=0, call=call, layout=layout.set_layout(number))
                for number in range(first, first + count)
            ]
        return SetBind(call.name, layout, first, sets)

    def _descriptor_set(self, call: RecordedCall, handle: int) -> DescriptorSet | None:
        """Look up a descriptor set by its handle. VK_NULL_HANDLE gives None.

        A set whose allocation is not in the capture counts as bound, with no known layout.
        """
        if not handle:
            return None
        known = self._objects.find(DescriptorSet, handle)
        return known or DescriptorSet(noun="descriptor set", handle=handle, call=call, layout=None)

    def _point_kinds(self, info: Fields) -> Sequence[int]:
        """Return the bind points to which a call binds its sets."""
        if "stageFlags" in info:
            return _points_of(info["stageFlags"])
        point = info.get("pipelineBindPoint")
        if point is None:
            point = self._layouts.template_points.get(info["descriptorUpdateTemplate"])
        if point is None:
            raise Undecodable("it uses a template whose creation was not understood")
        return [point] if point in _STAGES_OF_POINTS else []


def _buffer(fields: Fields) -> bytes:
    handle: int = fields["commandBuffer"]
    return handle.to_bytes(_HANDLE_BYTES, "little")


def _bind_info(fields: Fields) -> Fields:
    """Return the arguments of a call that binds sets, whichever form the call has.

    A call of maintenance6 has the arguments of the older call in one structure.
    """
    if "layout" in fields:
        return fields
    _, infos = fields.values()
    if not infos:
        raise Undecodable("its structure of arguments is null")
    info: Fields = infos[0]
    return info


def _points_of(stage_flags: int) -> list[int]:
    return [point for point, stages in _STAGES_OF_POINTS.items() if stages & stage_flags]
