"""Replays the calls that create shader modules, pipelines, libraries and shader objects."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import zip_longest

from ...limits import MIB
from ...model.application import SHADER_TYPES
from ...model.capture.values import (
    CapturedPipeline,
    CapturedStage,
    PipelineLayout,
    RecordedCall,
    ShaderModule,
    VulkanObject,
)
from . import limits
from .decoder import Fields, TooLarge, Undecodable
from .layouts import Layouts
from .objects import Objects

_IS_LIBRARY = 0x800
_HAS_PRE_RASTERIZATION, _HAS_FRAGMENT = 0x2, 0x4
_SPIRV_CODE = 1
_SHADER_HAS_INDEPENDENT_SETS = 0x40000
_SHADER_USES_HEAP = 0x400
_WIDEST_CONSTANT = 8
_COMPILE_REQUIRED = 1000297000
_SHADER_TYPES = {1 << bit: shader_type for bit, shader_type in enumerate(SHADER_TYPES)}


class Pipelines:
    """Replays the calls that create shader modules, shader objects and pipelines.

    Each public method that takes a call and its fields replays the call of that name.
    """

    def __init__(self, objects: Objects, layouts: Layouts):
        self._objects, self._layouts = objects, layouts
        self._code: dict[bytes, bytes] = {}
        """One copy of each module's code, however often the application loads it."""
        self._code_bytes = 0
        self._distinct: dict[Hashable, CapturedPipeline] = {}
        self.by_handle: dict[int, CapturedPipeline] = {}
        """Equal pipelines, which have several handles, lead to the first of them."""
        self._combinations: dict[tuple[CapturedPipeline, ...], CapturedPipeline] = {}
        self.taken: set[VulkanObject] = set()
        """The modules, layouts, libraries and shader objects that went into some pipeline."""
        self.last_created = 0
        """The number of the last call that created a pipeline."""

    def listed(self) -> list[CapturedPipeline]:
        """Return the pipelines that have shaders, without those that are only parts of others."""
        return [
            pipeline
            for pipeline in self._distinct.values()
            if pipeline.stages and (pipeline.draws or pipeline not in self.taken)
        ]

    def create_module(self, call: RecordedCall, fields: Fields) -> None:
        for info, handle in zip(fields["pCreateInfo"], fields["pShaderModule"], strict=False):
            self._objects.add(self._module(call, "module", handle, info["pCode"]))

    def destroy_module(self, call: RecordedCall, fields: Fields) -> None:
        self._objects.forget([fields["shaderModule"]])

    def _module(self, call: RecordedCall, noun: str, handle: int, code: bytes) -> ShaderModule:
        if code not in self._code:
            self._code[code] = code
            self._code_bytes += len(code)
            if self._code_bytes > limits.SHADER_BYTES:
                raise TooLarge(f"the shaders pass the limit of {limits.SHADER_BYTES // MIB} MiB")
        return ShaderModule(noun=noun, handle=handle, call=call, code=self._code[code])

    def create_pipelines(self, call: RecordedCall, fields: Fields) -> None:
        self._create_each(call, fields, fields["pPipelines"])

    def create_shader_objects(self, call: RecordedCall, fields: Fields) -> None:
        self._create_each(call, fields, fields["pShaders"])

    def _create_each(self, call: RecordedCall, fields: Fields, handles: Sequence[int]) -> None:
        """Create a pipeline or a shader object for each create info of a call.

        If a create info is not understood, the rest are still created before the error is raised.
        """
        self.last_created = call.number
        problems = []
        for info, handle in zip_longest(fields["pCreateInfos"], handles):
            if info is None or (not handle and fields["result"] == _COMPILE_REQUIRED):
                continue
            create = self._shader_object if "pCode" in info else self._pipeline
            try:
                self._fold(create(call, info, handle or 0))
            except Undecodable as problem:
                problems.append(problem)
        if problems:
            raise problems[0]

    def _pipeline(self, call: RecordedCall, info: Fields, handle: int) -> CapturedPipeline:
        # Ray tracing has a field for its libraries, and graphics has a chained structure.
        linked = info.get("pLibraryInfo") or [info["pNext"].get("VkPipelineLibraryCreateInfoKHR")]
        libraries = [
            self._library(library) for part in linked if part for library in part["pLibraries"]
        ]
        flags = info["pNext"].get("VkPipelineCreateFlags2CreateInfo", info)["flags"]
        stages = [self._stage(call, stage) for stage in _stage_infos(info, flags, bool(libraries))]
        if len(stages) + sum(len(library.stages) for library in libraries) > limits.STAGES:
            raise Undecodable(f"it has more than the limit of {limits.STAGES:,} shaders")
        stages += [stage for library in libraries for stage in library.stages]
        layouts = [self._objects.optional(PipelineLayout, info["layout"])]
        return CapturedPipeline(
            noun="library" if flags & _IS_LIBRARY else "pipeline",
            handle=handle,
            call=call,
            stages=stages,
            layout=self._merged(call, [*layouts, *(library.layout for library in libraries)]),
            libraries=libraries,
            has_failed=not handle,
        )

    def _library(self, handle: int) -> CapturedPipeline:
        if handle not in self.by_handle:
            raise Undecodable("it links a library whose creation was not understood")
        return self.by_handle[handle]

    def _merged(
        self, call: RecordedCall, layouts: Iterable[PipelineLayout | None]
    ) -> PipelineLayout | None:
        """Return the layout of a pipeline that is linked from libraries.

        That is the first layout given, or the union of all if the first has independent sets.
        """
        given = [layout for layout in layouts if layout]
        self.taken.update(given)
        if given and given[0].has_independent_sets:
            return self._layouts.union(call, given)
        return given[0] if given else None

    def _stage(self, call: RecordedCall, info: Fields) -> CapturedStage:
        chain = info["pNext"]
        if info["module"]:
            module = self._objects.require(ShaderModule, info["module"])
            self.taken.add(module)
        elif inline := chain.get("VkShaderModuleCreateInfo"):
            module = self._module(call, "an inline module", 0, inline["pCode"])
            module.name = chain.get("VkDebugUtilsObjectNameInfoEXT", {}).get("pObjectName", "")
        else:
            raise Undecodable("a stage has no SPIR-V, only an identifier or a driver's binary")
        return _stage_of(module, info)

    def _shader_object(self, call: RecordedCall, info: Fields, handle: int) -> CapturedPipeline:
        if info["codeType"] != _SPIRV_CODE:
            raise Undecodable("a shader object has no SPIR-V, only a driver's binary")
        module = self._module(call, "shader object", handle, info["pCode"])
        layout = self._layouts.layout_from(call, info, 0, _SHADER_HAS_INDEPENDENT_SETS)
        return CapturedPipeline(
            noun="shader object",
            handle=handle,
            call=call,
            stages=[_stage_of(module, info)],
            layout=None if info["flags"] & _SHADER_USES_HEAP else layout,
            has_failed=not handle,
        )

    def combination(
        self, shaders: tuple[CapturedPipeline, ...], call: RecordedCall
    ) -> CapturedPipeline:
        """Return the pipeline that stands for shader objects which `call` has bound together."""
        if len(shaders) == 1:
            return shaders[0]
        if shaders not in self._combinations:
            combined = CapturedPipeline(
                noun="the shader objects",
                handle=0,
                call=call,
                stages=[stage for shader in shaders for stage in shader.stages],
                layout=self._merged(call, (shader.layout for shader in shaders)),
                libraries=shaders,
            )
            self._combinations[shaders] = self._fold(combined)
        return self._combinations[shaders]

    def _fold(self, pipeline: CapturedPipeline) -> CapturedPipeline:
        """Keep a new pipeline, unless an earlier one has the same shaders and layout."""
        pipeline.stages = sorted(pipeline.stages, key=_stage_order)
        parts = sum(1 + len(stage.specialization) for stage in pipeline.stages)
        self._objects.spend(parts)
        self.taken.update(pipeline.libraries)
        stages = tuple(map(stage_key, pipeline.stages))
        layout = pipeline.layout and pipeline.layout.definition
        first = self._distinct.setdefault((pipeline.noun, stages, layout), pipeline)
        if first is pipeline:
            self._objects.add(pipeline)
        else:
            copy = VulkanObject(noun=pipeline.noun, handle=pipeline.handle, call=pipeline.call)
            first.copies.append(copy)
            self._objects.add(copy)
        if pipeline.handle:
            self.by_handle[pipeline.handle] = first
        return first


def stage_key(stage: CapturedStage) -> Hashable:
    """Return a key that is equal for stages that run the same code with the same constants."""
    return stage.module.code, stage.entry, stage.shader_type, *sorted(stage.specialization.items())


def _stage_order(stage: CapturedStage) -> int:
    return SHADER_TYPES.index(stage.shader_type)


def _stage_infos(info: Fields, flags: int, has_libraries: bool) -> Sequence[Fields]:
    """Return the shader stages of a pipeline's create info that Vulkan takes into account.

    A graphics library's flags name the parts that it holds. Stages of other parts are ignored.
    """
    stages: Sequence[Fields] = info["pStages"] if "pStages" in info else [info["stage"]]
    parts = info["pNext"].get("VkGraphicsPipelineLibraryCreateInfoEXT")
    if "renderPass" not in info or not (parts or has_libraries or flags & _IS_LIBRARY):
        return stages
    held = parts["flags"] if parts else 0
    return [stage for stage in stages if held & _library_part(stage)]


def _library_part(stage: Fields) -> int:
    is_fragment = _SHADER_TYPES.get(stage["stage"]) == "pixel"
    return _HAS_FRAGMENT if is_fragment else _HAS_PRE_RASTERIZATION


def _stage_of(module: ShaderModule, info: Fields) -> CapturedStage:
    if info["stage"] not in _SHADER_TYPES:
        raise Undecodable(f"bindscope does not know the shader stage {info['stage']:#x}")
    values = {}
    for given in info["pSpecializationInfo"]:
        for entry in given["pMapEntries"]:
            start, size = entry["offset"], min(entry["size"], _WIDEST_CONSTANT)
            values[entry["constantID"]] = given["pData"][start : start + size]
    return CapturedStage(module, info["pName"], _SHADER_TYPES[info["stage"]], values)
