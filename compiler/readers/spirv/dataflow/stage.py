"""What one entry point takes from outside its code and hands on, and how its inputs vary."""

from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from ....dataflow.node import Op, Variation
from ..binary import EntryPoint
from ..instructions import Decoration, StorageClass
from .builder import Builder
from .values import UNDEFINED, Index, PathStep, Pointer, SpirvNode, Value, variable_indices

_UNIFORM_BUILT_INS = {14, 24, 25, 26, 36, 38, 4424, 4425, 4426, 4438, 4440, 5320}
"""These are PatchVertices, the workgroup's ID and sizes, the subgroup's size and count, the draw's
base vertex, base instance and index, the device, the view, and a launch's size."""
_THREAD_IDS = (27, 28)
_THREAD_INDEX = 29
_INSTANCE_INDEX = 43
_WORKGROUP_SIZE = 25
_LOCAL_SIZE, _LOCAL_SIZE_ID = 17, 38
_FRAGMENT = 4
_PER_LANE = (
    StorageClass.INPUT,
    StorageClass.HIT_ATTRIBUTE,
    StorageClass.INCOMING_RAY_PAYLOAD,
    StorageClass.INCOMING_CALLABLE_DATA,
)
_OUTPUT_PARTS = 128
"""No device passes more components than this from one stage to the next."""


class Input(SpirvNode):
    """A part of a variable that the shader's code does not fill, such as a push constant."""

    is_divisible = True
    stage: "Stage"

    def settle(self) -> None:
        """Work out the variation and the location, which depend on the part that the node is."""
        assert self.pointer
        steps = (*self.pointer.indices, *self.path)
        path = tuple(takewhile(lambda step: isinstance(step, int), steps))
        self.variation = self.stage.variation(self.pointer.variable, path)
        self.location = self.stage.location(self.pointer.variable, path)


class Stage:
    """Makes the input and output nodes of one entry point."""

    def __init__(self, builder: Builder, entry: EntryPoint | None):
        self._builder, self._binary, self._entry = builder, builder.binary, entry
        self._inputs: dict[Pointer, Input] = {}

    def read(self, pointer: Pointer, type: int) -> Value:
        """Return the node for a load from an input. Loads from one place share their node."""
        if pointer not in self._inputs:
            builder = self._builder
            arguments = variable_indices(pointer.indices)
            node = Input(Op.INPUT, arguments, builder.instruction, type, builder.call)
            builder.give_order(node)
            node.pointer, node.stage = pointer, self
            self._inputs[pointer] = node
        return self._inputs[pointer]

    def write(self, variable: int, value: Value) -> None:
        """Make the node of an output, and a node for each part that the next stage may ask about.

        The parts are no side effects of their own, since the whole output already is one.
        """
        binary, builder = self._binary, self._builder
        type = binary.contents(binary.variables[variable])
        parts: list[tuple[tuple[int, ...], Value, int]] = [((), value, type)]
        for path, part, part_type in parts:
            node = builder.node(Op.OUTPUT, [part], 0)
            node.pointer = Pointer(variable, UNDEFINED, type, path)
            node.location, node.has_effect = self.location(variable, path), not path
            count = binary.part_count(part_type, builder.constants.number)
            if node.location and len(parts) + count <= _OUTPUT_PARTS:
                parts += [
                    ((*path, step), builder.part(part, step), binary.part_type(part_type, step))
                    for step in range(count)
                ]

    def location(self, variable: int, path: Sequence[Index | PathStep]) -> object:
        """Return the key by which a part of a pixel shader's input meets that of an output."""
        decorations = self._binary.decorations[variable]
        block = self._binary.contents(self._binary.variables[variable])
        if Decoration.LOCATION not in decorations and path and isinstance(path[0], int):
            decorations, path = self._binary.member_decorations[block, path[0]], path[1:]
        is_pixel_shader = self._entry and self._entry.model == _FRAGMENT
        side = StorageClass.INPUT if is_pixel_shader else StorageClass.OUTPUT
        storage = self._binary.variables[variable].words[0]
        if storage != side or Decoration.LOCATION not in decorations:
            return None
        component = decorations.get(Decoration.COMPONENT, (0,))
        return (*decorations[Decoration.LOCATION], *component, *path)

    def variation(self, variable: int, path: Sequence[Index | PathStep]) -> Variation:
        """Say how a part of an input varies. A thread ID is uniform along an axis of width 1."""
        built_in = self._binary.built_in(variable)
        is_per_lane = self._binary.variables[variable].words[0] in _PER_LANE
        if not is_per_lane or built_in in _UNIFORM_BUILT_INS:
            return Variation.NONE
        if built_in == _INSTANCE_INDEX:
            return Variation.INSTANCE
        if built_in in (*_THREAD_IDS, _THREAD_INDEX):
            widths = self._workgroup_size
            if path and isinstance(axis := path[0], int):
                widths = widths[axis : axis + 1]
            if widths and all(width == 1 for width in widths):
                return Variation.NONE
        return Variation.LANE

    @cached_property
    def _workgroup_size(self) -> Sequence[int | None]:
        """The width along each axis, which is None where specialization can change it."""
        binary, literal = self._binary, self._builder.constants.literal
        for id in list(binary.decorations):  # The built-in overrides the execution mode.
            if binary.built_in(id) == _WORKGROUP_SIZE and "ConstantComposite" in binary.op(id):
                return [literal(width) for width in binary.definitions[id].words]
        function = self._entry.function if self._entry else 0
        ids = binary.modes.get((function, _LOCAL_SIZE_ID), ())
        return binary.modes.get((function, _LOCAL_SIZE)) or [literal(id) for id in ids]
