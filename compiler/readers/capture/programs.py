"""Turns a captured pipeline into programs, each bound by the layout that the application made."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...errors import InputError
from ...model.application import GRAPHICS, RAY_TRACING, SHADER_TYPES, Application, PushRange, Slot
from ...model.capture.history import CallHistory
from ...model.capture.values import (
    Capture,
    CapturedPipeline,
    CapturedStage,
    RecordedCall,
    ShaderModule,
)
from ...model.capture.wording import call_span, shader_types
from ...model.declaration import Declaration
from ...model.options import Options
from ...model.place import Binding
from ...model.program import Program
from ...model.target import SPIRV
from ...model.vulkan import STAGE_NAMES
from ...prose import listed
from ..file import InputFile
from ..spirv.reflect import read_spirv
from .pipelines import stage_key
from .specialize import specialized

_GRAPHICS_TYPES = frozenset((*GRAPHICS, "amplification", "mesh"))
_SHADERS_IN_A_NAME = 3
_MOST_GUESSED_MODULES = 16


class PipelinePrograms(NamedTuple):
    programs: Sequence[Program]
    errors: Sequence[InputError]
    """An error for each stage whose SPIR-V cannot be read."""


class CaptureReader:
    """Names the pipelines of a capture, and reads their shaders when asked."""

    def __init__(self, capture: Capture, options: Options):
        self._capture, self._options = capture, options
        self._reflected: dict[Hashable, Program] = {}
        pipelines = [*capture.pipelines, *self._guessed_pipelines()]
        names = list(map(_pipeline_name, pipelines))
        self.pipelines = dict(zip(_numbered(names), pipelines, strict=True))

    def read(self, name: str) -> PipelinePrograms:
        """Read the shaders of the pipeline that is listed under this name."""
        pipeline = self.pipelines[name]
        programs, errors = [], []
        names = _numbered([_shader_name(stage) for stage in pipeline.stages])
        for shader, stage in zip(names, pipeline.stages, strict=True):
            try:
                programs.append(self._reflect(f"{self._capture.file}/{shader}", stage))
            except InputError as error:
                errors.append(error)
        if layout := pipeline.layout:
            history = CallHistory(self._capture.file, name, pipeline, layout, set_users(programs))
            application = _as_application(history)
            programs = [replace(program, application=application) for program in programs]
        return PipelinePrograms(programs, errors)

    def _reflect(self, file: str, stage: CapturedStage) -> Program:
        """Read a stage's SPIR-V as a program. The result is cached, as pipelines share shaders."""
        module, entry, shader_type, specialization = stage
        key = file, stage_key(stage)
        if key not in self._reflected:
            code = specialized(file, module.code, entry, shader_type, specialization)
            program = read_spirv(InputFile(file, code), self._options)
            labelled = {id: _labelled(declared) for id, declared in program.declarations.items()}
            # The capture is listed as a header, so that no output can replace it.
            self._reflected[key] = replace(
                program, declarations=labelled, headers=[self._capture.file]
            )
        return self._reflected[key]

    def _guessed_pipelines(self) -> Iterator[CapturedPipeline]:
        """If the run died while creating a pipeline, pair its last modules and layouts."""
        capture = self._capture
        if capture.may_have_crashed and (stages := self._last_stages()):
            for layout in capture.suspect_layouts:
                call = RecordedCall(capture.last_call + 1, "a call that was not recorded")
                yield CapturedPipeline(
                    noun="a pipeline",
                    handle=0,
                    call=call,
                    stages=stages,
                    layout=layout,
                    is_guess=True,
                )

    def _last_stages(self) -> list[CapturedStage]:
        """Guess the stages of the pipeline that was being created when the capture ended.

        The modules that no pipeline uses are taken, newest first, while they could form one
        pipeline.
        """
        stages: dict[str, CapturedStage] = {}
        for module in reversed(self._capture.untaken_modules[-_MOST_GUESSED_MODULES:]):
            count = len(stages)
            for stage in self._stages_in(module):
                types = {*stages, stage.shader_type}
                if not stages or types <= _GRAPHICS_TYPES or types <= set(RAY_TRACING):
                    stages.setdefault(stage.shader_type, stage)
            if len(stages) == count:
                break
        return [stages[shader_type] for shader_type in SHADER_TYPES if shader_type in stages]

    def _stages_in(self, module: ShaderModule) -> list[CapturedStage]:
        try:
            program = read_spirv(InputFile(self._capture.file, module.code), self._options)
        except InputError:  # Bad code may be what crashed. The stage will report the error.
            return [CapturedStage(module, "main", "compute", {})]
        return [
            CapturedStage(module, entry.name, entry.shader_type, {})
            for entry in program.entries
            if entry.shader_type in SHADER_TYPES
        ]


def set_users(programs: Sequence[Program]) -> dict[int, list[str]]:
    """Return the labels of the resources that the programs use, by set."""
    users: dict[int, dict[str, None]] = {}
    for program in programs:
        for id, declaration in program.declarations.items():
            if id in program.used and (place := declaration.asked):
                users.setdefault(place.set, {})[declaration.label] = None
    return {number: list(labels) for number, labels in users.items()}


def _labelled(declaration: Declaration) -> Declaration:
    """Label a resource that has no name by its type and place, such as `sampler 0:2`."""
    if declaration.name or not declaration.asked:
        return declaration
    kind = (declaration.type.descriptor or "resource").removesuffix("_KHR")
    return declaration._replace(label=f"{kind.lower().replace('_', ' ')} {declaration.asked}")


def _as_application(history: CallHistory) -> Application:
    """Describe a recorded pipeline layout in the terms that the checks of layouts use."""
    file, layout = history.file, history.layout
    span = call_span(file, layout.call.number, layout.call_text)
    slots = [
        Slot(
            Binding(number, binding.binding),
            binding.kind,
            binding.length,
            shader_types(binding.stage_flags),
            call_span(file, set_layout.call.number, set_layout.call_text),
            mutable_types=binding.mutable_types,
            flags=binding.flags,
        )
        for number, set_layout in enumerate(layout.sets)
        if set_layout
        for binding in set_layout.bindings
    ]
    ranges = [
        PushRange(offset, size, shader_types(stage_flags), span)
        for offset, size, stage_flags in layout.push_ranges
    ]
    return Application(SPIRV, span, slots, ranges, calls=history)


def _pipeline_name(pipeline: CapturedPipeline) -> str:
    """Return a pipeline's debug name, or else make one from its libraries or its shaders."""
    if name := next((made.name for made in (pipeline, *pipeline.copies) if made.name), ""):
        return name
    parts = [library.name for library in pipeline.libraries]
    if not (parts and all(parts)):
        parts = [_shader_name(stage) for stage in pipeline.stages]
    names = list(dict.fromkeys(parts))
    shaders = " + ".join(names) if len(names) <= _SHADERS_IN_A_NAME else listed(names, 2)
    if pipeline.is_guess and pipeline.layout:
        return f"{shaders} with {pipeline.layout.label} (a guess)"
    return f"{shaders} at call {pipeline.call.number}"


def _shader_name(stage: CapturedStage) -> str:
    """Return the module's debug name without any folders, and an entry point other than `main`."""
    module = re.split(r"[/\\]", stage.module.name)[-1]
    entry = "" if stage.entry == "main" else re.sub(r"[/\\]", "_", stage.entry)
    if module and entry:
        return f"{module} ({entry})"
    return module or entry or STAGE_NAMES[stage.shader_type].lower()


def _numbered(names: Sequence[str]) -> list[str]:
    """Make names distinct by adding a number to each repeat."""
    distinct: dict[str, None] = {}
    repeats = Counter[str]()
    for name in names:
        candidate = name
        while candidate in distinct:
            repeats[name] += 1
            candidate = f"{name} ({repeats[name] + 1})"
        distinct[candidate] = None
    return list(distinct)
