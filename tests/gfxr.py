"""Writes captures a call at a time, for what the installed recorder cannot be made to write.

The encodings are spelled out here, apart from the digest that the reader uses.
"""

import struct
import zlib

import lz4.block
import zstandard

from binaries import assemble, function

GRAPHICS, COMPUTE_POINT, RAY_POINT = 0, 1, 1000165000
VERTEX, FRAGMENT, COMPUTE, RAYGEN, MISS = 0x1, 0x10, 0x20, 0x100, 0x800
SAMPLER, COMBINED, IMAGE, UNIFORM, STORAGE, MUTABLE = 0, 1, 2, 6, 7, 1000351000
NULL = struct.pack("<I", 1)
DEVICE, BUFFER, POOL = 1, 2, 3
MODELS = {VERTEX: 0, FRAGMENT: 4, COMPUTE: 5, RAYGEN: 5313, MISS: 5317}
PACKERS = {
    1: lambda data: lz4.block.compress(data, store_size=False),
    2: zlib.compress,
    3: zstandard.compress,
}


def u32(*values):
    return struct.pack(f"<{len(values)}I", *values)


def u64(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def pointer(data):
    return u32(0xE2) + u64(0x7000) + data


def array(elements, length=None):
    length = len(elements) if length is None else length
    return u32(0xC4) + u64(0x7000, length) + b"".join(elements) if elements else NULL


def handles(values):
    return array([u64(value) for value in values])


def words(values):
    return array([u32(value) for value in values])


def text(string):
    return u32(0xCA) + u64(0x7000, len(string.encode())) + string.encode()


def structure(structure_type, body, *chained):
    """Each of `chained` is the type and the body of a structure in the pNext chain."""
    return (
        u32(structure_type)
        + (pointer(structure(*chained[0], *chained[1:])) if chained else NULL)
        + body
    )


def shader(*entries, length=None):
    """Each entry is a stage, a name, and the storage buffers that it reads as (name, set, binding).

    With `length`, every buffer is an array that specialization constant 7 sizes, by default so.
    """
    header, types, code = [], [(19, 1), (33, 2, 1), (21, 4, 32, 0), (30, 8, 4)], []
    notes = [(71, 8, 2), (72, 8, 0, 35, 0)]
    if length:
        notes.append((71, 5, 1, 7))
        types += [(50, 4, 5, length), (28, 9, 8, 5)]
    held, id = 9 if length else 8, 20
    types.append((32, 10, 12, held))
    for number, (stage, entry, *buffers) in enumerate(entries):
        header.append((15, MODELS[stage], 150 + number, entry))
        loads = []
        for name, set, binding in buffers:
            notes += [*([(5, id, name)] if name else []), (71, id, 34, set), (71, id, 33, binding)]
            types.append((59, 10, id, 12))
            loads.append((61, held, id + 1, id))
            id += 2
        code += function(150 + number, (248, 170 + number), *loads, (253,))
    return assemble([*header, *notes, *types, *code])


class Writer:
    """Each method writes one call, and returns the handle that the call creates."""

    def __init__(self, compression=0):
        self.compression = compression
        self.data = bytearray(b"GFXR" + u32(0, 0, 1, 1, compression))
        self.number, self._handle = -1, 10
        self.call(0x1000, b"the arguments of vkCreateInstance")

    def block(self, block_type, body):
        self.number += 1
        self.data += u64(len(body)) + u32(block_type) + body

    def call(self, id, arguments, family=1):
        head = u32(family << 16 | id) + u64(1)
        if self.compression:
            self.block(
                4 | 1 << 31, head + u64(len(arguments)) + PACKERS[self.compression](arguments)
            )
        else:
            self.block(4, head + arguments)

    def save(self, path):
        path.write_bytes(self.data)
        return path

    def _create(self, id, info, name=""):
        self._handle += 1
        self.call(id, u64(DEVICE) + pointer(info) + NULL + pointer(u64(self._handle)) + u32(0))
        return self.name(self._handle, name)

    def _create_many(self, id, leading, info, name, result=0):
        self._handle += 1
        made = u32(0x44) + u64(0x7000, 1) if result else handles([self._handle])
        self.call(id, leading + u32(1) + array([info]) + NULL + made + struct.pack("<i", result))
        return self.name(self._handle, "" if result else name)

    def name(self, handle, name):
        if name:
            info = structure(1000128000, u32(0) + u64(handle) + text(name))
            self.call(0x1123, u64(DEVICE) + pointer(info) + u32(0))
        return handle

    def sampler(self, filter=0):
        return self._create(0x1046, structure(31, u32(0, filter, *[0] * 14)))

    def set_layout(self, *bindings, name="", flags=0, binding_flags=(), mutable=(), chained=()):
        """A binding is its number, type, count and stages, and then any immutable samplers."""
        encoded = [u32(*binding[:4]) + handles(binding[4:]) for binding in bindings]
        chain = list(chained)
        if binding_flags:
            chain.append((1000161000, u32(len(binding_flags)) + words(binding_flags)))
        if mutable:
            lists = [u32(len(types)) + words(types) for types in mutable]
            chain.append((1000351002, u32(len(lists)) + array(lists)))
        info = structure(32, u32(flags, len(encoded)) + array(encoded), *chain)
        return self._create(0x1048, info, name)

    @staticmethod
    def layout_body(sets, push=0):
        ranges = [u32(0x7FFFFFFF, 0, push)] if push else []
        return u32(len(sets)) + handles(sets) + u32(len(ranges)) + array(ranges)

    def layout(self, *sets, name="", push=0, flags=0):
        return self._create(0x1044, structure(30, u32(flags) + self.layout_body(sets, push)), name)

    @staticmethod
    def _module_body(code):
        return u32(0) + u64(len(code)) + array([code], len(code) // 4)

    def module(self, code, name=""):
        return self._create(0x103B, structure(16, self._module_body(code)), name)

    @staticmethod
    def _specialization(value):
        if value is None:
            return NULL
        entry, data = u32(7, 4) + u64(4), u32(99, value)
        return pointer(u32(1) + array([entry]) + u64(8) + array([data], 8))

    def stage(self, stage, module, entry="main", value=None):
        """`module` is a handle, or code to put inline. `value` is that of constant 7."""
        is_inline = isinstance(module, bytes)
        body = (
            u32(0, stage)
            + u64(0 if is_inline else module)
            + text(entry)
            + self._specialization(value)
        )
        return structure(18, body, *[(16, self._module_body(module))] if is_inline else [])

    def compute(self, layout, stage, name="", result=0):
        info = structure(29, u32(0) + stage + u64(layout, 0) + u32(0))
        return self._create_many(0x1042, u64(DEVICE, 0), info, name, result)

    def graphics(self, layout, *stages, name="", parts=0, libraries=()):
        """With `parts`, it is a library that holds those parts of a pipeline."""
        chain = [(1000320002, u32(parts))] if parts else []
        chain += [(1000290000, u32(len(libraries)) + handles(libraries))] if libraries else []
        body = u32(0x800 if parts else 0, len(stages)) + array(stages) + NULL * 9
        info = structure(28, body + u64(layout, 0) + u32(0) + u64(0) + u32(0), *chain)
        return self._create_many(0x1041, u64(DEVICE, 0), info, name)

    def ray_tracing(self, layout, *stages, name="", flags=0, libraries=()):
        linked = structure(1000290000, u32(len(libraries)) + handles(libraries))
        body = u32(flags, len(stages)) + array(stages) + u32(0) + NULL + u32(1)
        body += (pointer(linked) if libraries else NULL) + NULL * 2 + u64(layout, 0) + u32(0)
        return self._create_many(0x119D, u64(DEVICE, 0, 0), structure(1000150015, body), name)

    def shader_object(self, stage, code, *sets, name="", code_type=1):
        body = (
            u32(0, stage, 0, code_type) + u64(len(code)) + array([code], len(code)) + text("main")
        )
        info = structure(1000482002, body + self.layout_body(sets) + NULL)
        return self._create_many(0x12C7, u64(DEVICE), info, name)

    def template(self, point):
        return self._create(
            0x109E,
            structure(
                1000085000, u32(0, 0) + NULL + u32(1) + u64(0) + u32(point) + u64(0) + u32(0)
            ),
        )

    def set(self, layout, name=""):
        self._handle += 1
        info = structure(34, u64(POOL) + u32(1) + handles([layout]))
        self.call(0x104D, u64(DEVICE) + pointer(info) + handles([self._handle]) + u32(0))
        return self.name(self._handle, name)

    def reset_pool(self):
        self.call(0x104C, u64(DEVICE, POOL) + u32(0, 0))

    def begin(self, buffer=BUFFER):
        self.call(0x105A, u64(buffer) + NULL + u32(0))

    def end(self, buffer=BUFFER):
        self.call(0x105B, u64(buffer) + u32(0))

    def use(self, pipeline, point=COMPUTE_POINT, buffer=BUFFER):
        self.call(0x105D, u64(buffer) + u32(point) + u64(pipeline))

    def use_shaders(self, shaders):
        self.call(
            0x12CA,
            u64(BUFFER)
            + u32(len(shaders))
            + words(list(shaders))
            + handles(list(shaders.values())),
        )

    def bind(self, layout, first, *sets, point=COMPUTE_POINT, buffer=BUFFER, offsets=()):
        arguments = u64(buffer) + u32(point) + u64(layout) + u32(first, len(sets)) + handles(sets)
        self.call(0x1067, arguments + u32(len(offsets)) + words(offsets))

    def bind2(self, stages, layout, first, *sets, chained=()):
        body = u32(stages) + u64(layout) + u32(first, len(sets)) + handles(sets) + u32(0) + NULL
        self.call(0x1308, u64(BUFFER) + pointer(structure(1000545003, body, *chained)))

    def push(self, layout, number):
        self.call(0x10DC, u64(BUFFER) + u32(COMPUTE_POINT) + u64(layout) + u32(number, 0) + NULL)

    def push2(self, layout, number):
        buffers, unread = array([u64(9, 0, 4)]), u32(0x64) + u64(0x7000, 1)
        write = structure(35, u64(0) + u32(0, 0, 1, STORAGE) + unread + buffers + NULL)
        body = u32(COMPUTE) + u64(layout) + u32(number, 1) + array([write])
        self.call(0x130A, u64(BUFFER) + pointer(structure(1000545005, body)))

    def push_template(self, template, layout, number):
        self.call(0x10DD, u64(BUFFER, template, layout) + u32(number) + NULL)

    def push_template2(self, template, layout, number):
        info = structure(1000545006, u64(template, layout) + u32(number))
        self.call(0x130B, u64(BUFFER) + pointer(info) + NULL)

    def buffer_offsets(self, layout, number):
        arguments = u64(BUFFER) + u32(COMPUTE_POINT) + u64(layout) + u32(number, 1)
        self.call(0x1338, arguments + words([0]) + handles([256]))

    def execute(self):
        self.call(0x1088, u64(BUFFER) + u32(1) + handles([9]))

    def dispatch(self, buffer=BUFFER):
        self.call(0x106E, u64(buffer) + u32(1, 1, 1))

    def draw(self):
        self.call(0x106A, u64(BUFFER) + u32(3, 1, 0, 0))

    def trace_rays(self):
        self.call(0x119C, u64(BUFFER) + NULL * 4 + u32(1, 1, 1))

    def shut_down(self):
        self.call(0x100C, u64(DEVICE) + NULL)


class Scene(Writer):
    """A compute pipeline that reads Frame at 0:0 and Material at 1:1, ready to be bound."""

    def __init__(self, compression=0):
        super().__init__(compression)
        self.frame = self.set_layout((0, STORAGE, 1, COMPUTE), name="frame")
        self.material = self.set_layout((1, STORAGE, 1, COMPUTE), name="material")
        self.main = self.layout(self.frame, self.material, name="main")
        self.code = shader((COMPUTE, "main", ("Frame", 0, 0), ("Material", 1, 1)))
        self.pipeline = self.compute(self.main, self.stage(COMPUTE, self.module(self.code)), "lit")
        self.frame_set = self.set(self.frame, "frame set")
        self.material_set = self.set(self.material, "material set")
        self.begin()
        self.use(self.pipeline)

    def bind_both(self):
        self.bind(self.main, 0, self.frame_set, self.material_set)


def everything(compression=0):
    """A capture with a call of each kind that the reader decodes, and some faults."""
    scene = Scene(compression)
    rich = scene.set_layout(
        (0, COMBINED, 1, FRAGMENT, scene.sampler()), (1, MUTABLE, 4, 0x7FFFFFFF),
        binding_flags=[0, 12], mutable=[[], [IMAGE, STORAGE]], flags=2,
    )  # fmt: skip
    other = scene.layout(rich, scene.material, push=16)
    vertex = shader((VERTEX, "main", ("", 1, 1)), length=2)
    fragment = shader((FRAGMENT, "main", ("Material", 1, 1)))
    halves = [
        scene.graphics(other, scene.stage(VERTEX, vertex, value=1), parts=2),
        scene.graphics(other, scene.stage(FRAGMENT, fragment), parts=4),
    ]
    scene.use(scene.graphics(other, libraries=halves), GRAPHICS)
    scene.bind2(VERTEX | COMPUTE, other, 1, scene.material_set)
    scene.draw()
    scene.use_shaders(
        {VERTEX: scene.shader_object(VERTEX, vertex, rich, scene.material), FRAGMENT: 0}
    )
    scene.draw()
    scene.bind(scene.main, 0, scene.material_set, scene.frame_set, offsets=[4])
    scene.dispatch()
    scene.push2(other, 1)
    scene.push_template(scene.template(COMPUTE_POINT), scene.main, 0)
    scene.dispatch()
    scene.use(
        scene.ray_tracing(scene.main, scene.stage(RAYGEN, shader((RAYGEN, "main", ("A", 0, 0))))),
        RAY_POINT,
    )
    scene.trace_rays()
    scene.execute()
    scene.reset_pool()
    scene.module(fragment)
    return scene
