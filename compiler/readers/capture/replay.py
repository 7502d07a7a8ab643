"""Replays the calls of a capture, and returns what the application made and bound."""

import re
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from ...model.capture.values import Capture, CaptureGap, PipelineLayout, RecordedCall, ShaderModule
from .blocks import BlockReader, Handler
from .commands import COMPUTE, GRAPHICS, RAY_TRACING, CommandBuffers, Effect
from .decoder import Fields, TooLarge, Undecodable, registry
from .layouts import Layouts
from .objects import Objects
from .pipelines import Pipelines

_REMEMBERED_CALLS = 4096
_LONGEST_REMEMBERED_CALL = 512
_MOST_SUSPECTS = 3
_MOST_GAPS = 100
_VENDOR = re.compile(r"(KHR|EXT|NV|AMD)$")
_DECIDING_BYTES: dict[str, Callable[[bytes], int]] = {
    "vkCmdBindDescriptorSets": lambda arguments: 48 + 8 * arguments[24] if arguments[24:] else 0,
    "vkCmdPushDescriptorSet": lambda arguments: 24,
    "vkCmdPushDescriptorSetWithTemplate": lambda arguments: 28,
}
"""For the most frequent calls, how many bytes precede the dynamic offsets or the descriptors,
which change from draw to draw and do not matter here."""


def replay(stream: BinaryIO, file: str) -> Capture:
    """Replay the calls of a capture, and return the objects and binds that they make.

    Raises `InputError` if the file is not a Vulkan capture, or is damaged.
    """
    return _Replay(BlockReader(stream, file), file).run()


class _Replay:
    """Sends each call of a capture to the object that replays it, and gathers the result."""

    def __init__(self, blocks: BlockReader, file: str):
        self._blocks, self._file = blocks, file
        self._objects = Objects()
        self._layouts = Layouts(self._objects)
        self._pipelines = Pipelines(self._objects, self._layouts)
        self._commands = CommandBuffers(self._objects, self._layouts, self._pipelines)
        self._gaps: dict[tuple[str, str], CaptureGap] = {}
        self._last_progress = 0
        """The last call that shows the run to be past creating objects: a submit, or a shutdown."""

    def run(self) -> Capture:
        handlers = {id: self._handler(id, form.name) for id, form in registry().calls.items()}
        try:
            self._blocks.replay(handlers, registry().newest_call, self._newer_call_handler)
        except TooLarge as error:
            raise self._blocks.damage(str(error)) from None
        if not self._blocks.is_cut_short:
            self._commands.add_missing_draws(self._blocks.number)
        return self._capture()

    def _handler(self, id: int, name: str) -> Handler:
        """Return the handler for one of the calls that the digest lists."""
        layouts, pipelines, commands = self._layouts, self._pipelines, self._commands
        creators = {
            "vkCreateSampler": layouts.create_sampler,
            "vkCreateDescriptorSetLayout": layouts.create_set_layout,
            "vkCreatePipelineLayout": layouts.create_pipeline_layout,
            "vkCreateDescriptorUpdateTemplate": layouts.create_template,
            "vkAllocateDescriptorSets": layouts.allocate_sets,
            "vkFreeDescriptorSets": layouts.free_sets,
            "vkResetDescriptorPool": layouts.empty_pool,
            "vkDestroyDescriptorPool": layouts.empty_pool,
            "vkCreateShaderModule": pipelines.create_module,
            "vkDestroyShaderModule": pipelines.destroy_module,
            "vkCreateComputePipelines": pipelines.create_pipelines,
            "vkCreateGraphicsPipelines": pipelines.create_pipelines,
            "vkCreateRayTracingPipelines": pipelines.create_pipelines,
            "vkCreateShaders": pipelines.create_shader_objects,
            "vkSetDebugUtilsObjectName": self._objects.set_name,
            "vkDebugMarkerSetObjectName": self._objects.set_name,
        }
        undecoded: dict[str, Handler] = {
            "vkBeginCommandBuffer": commands.begin,
            "vkEndCommandBuffer": commands.end,
            "vkCmdExecuteCommands": commands.execute,
            "vkCmdExecuteGeneratedCommands": partial(commands.skip_draw, name),
        }
        binders = {
            "vkCmdBindPipeline": commands.bind_pipeline,
            "vkCmdBindShaders": commands.bind_shaders,
        }
        points = {"vkCmdDraw": GRAPHICS, "vkCmdDispatch": COMPUTE, "vkCmdTraceRays": RAY_TRACING}
        base = _VENDOR.sub("", name)
        if base in creators:
            return partial(self._create, id, name, creators[base])
        if base in undecoded:
            return undecoded[base]
        for prefix, point in points.items():
            if name.startswith(prefix):
                return commands.draw_handler(name, point)
        if name.startswith("vkCmd"):
            return self._binder(id, name, binders.get(base, commands.bind_sets))
        return self._note_progress

    def _create(
        self,
        id: int,
        name: str,
        create: Callable[[RecordedCall, Fields], None],
        number: int,
        data: bytes,
    ) -> None:
        try:
            create(RecordedCall(number, name), registry().decode(id, data))
        except Undecodable as problem:
            self._skip(RecordedCall(number, name), str(problem))

    def _binder(
        self, id: int, name: str, prepare: Callable[[RecordedCall, Fields], Effect]
    ) -> Handler:
        """Return a handler that decodes the same bytes only once, as long as it remembers them."""
        effects: dict[bytes, Effect] = {}
        deciding_bytes = _DECIDING_BYTES.get(_VENDOR.sub("", name), len)

        def handle(number: int, arguments: bytes) -> None:
            key = arguments[: deciding_bytes(arguments)]
            if (effect := effects.get(key)) is None:
                try:
                    effect = prepare(RecordedCall(number, name), registry().decode(id, arguments))
                except Undecodable as problem:
                    self._skip(RecordedCall(number, name), str(problem))
                    return self._commands.end(number, arguments)
                if len(effects) == _REMEMBERED_CALLS:
                    effects.clear()
                if len(key) <= _LONGEST_REMEMBERED_CALL:
                    effects[key] = effect
            effect(number)

        return handle

    def _newer_call_handler(self, id: int) -> Handler:
        """Return the handler for a call that is newer than bindscope's digest of the Vulkan API.

        Such a call may bind sets, so the handler stops following its command buffer.
        """

        def handle(number: int, arguments: bytes) -> None:
            call = RecordedCall(number, f"the call with id {id:#x}")
            self._skip(call, "it is newer than bindscope")
            self._commands.end(number, arguments)

        return handle

    def _note_progress(self, number: int, arguments: bytes) -> None:
        self._last_progress = number

    def _skip(self, call: RecordedCall, problem: str) -> None:
        """Count a call that was not understood. Calls of one name and problem make one gap."""
        key = call.name, problem
        if len(self._gaps) >= _MOST_GAPS and key not in self._gaps:
            call, problem = RecordedCall(call.number, "another call"), "it cannot be decoded"
            key = call.name, problem
        first = self._gaps.get(key, CaptureGap(call, problem, 0))
        self._gaps[key] = first._replace(total=first.total + 1)

    def _capture(self) -> Capture:
        blocks, taken = self._blocks, self._pipelines.taken
        modules, layouts = self._objects.all(ShaderModule), self._objects.all(PipelineLayout)
        untaken = [layout for layout in layouts if layout not in taken]
        last_pipeline = self._pipelines.last_created
        last_creation = max(last_pipeline, *(made.call.number for made in (*modules, *layouts)), 0)
        recent = [layout for layout in untaken if layout.call.number > last_pipeline]
        gaps = list(self._gaps.values())
        if unchecked := self._commands.unchecked:
            problem = "bindscope does not know what was bound at that point"
            gaps.append(CaptureGap(unchecked.first, problem, unchecked.total))
        if blocks.asset_block is not None:
            problem = "the calls are in an asset file, which bindscope does not open"
            call = RecordedCall(blocks.asset_block, "a reference to other calls")
            gaps.append(CaptureGap(call, problem))
        return Capture(
            file=self._file,
            pipelines=self._pipelines.listed(),
            untaken_modules=[module for module in modules if module not in taken],
            untaken_layouts=untaken,
            suspect_layouts=recent[-_MOST_SUSPECTS:] or untaken[-1:] or layouts[-1:],
            gaps=gaps,
            last_call=blocks.number,
            is_cut_short=blocks.is_cut_short,
            may_have_crashed=last_creation > self._last_progress and not blocks.is_cut_short,
        )
