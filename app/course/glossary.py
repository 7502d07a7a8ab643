"""Defines the words that bindscope uses. docs/glossary.md has the same entries."""

GLOSSARY = {
    "resource": "A buffer, texture or sampler that a shader declares or takes from a heap.",
    "handle": "An IR value that stands for one descriptor of a resource. A call creates it.",
    "descriptor": "The record through which the GPU reaches one resource.",
    "descriptor type": "What kind of descriptor a Vulkan binding holds, such as STORAGE_BUFFER.",
    "set": "A group of Vulkan bindings that the application binds together.",
    "binding": "A numbered slot in a set. 0:2 is set 0, binding 2. An array takes one.",
    "explicit": "Placed by the source, with vk::binding or register.",
    "implicit": "Placed by the compiler, on the lowest slot that is free.",
    "order ID": (
        "clang's running number for implicit resources and counters. LLVM serves"
        " them in this order."
    ),
    "counter": "The hidden integer behind Append, Consume, IncrementCounter and DecrementCounter.",
    "heap": (
        "One large table of descriptors that a shader indexes freely: ResourceDescriptorHeap"
        " or SamplerDescriptorHeap."
    ),
    "runtime array": "A SPIR-V array whose length the shader does not state.",
    "mutable descriptor": "A Vulkan binding whose elements may each have another descriptor type.",
    "non-uniform": (
        "Differing between the lanes of a wave. Such an index needs NonUniformResourceIndex."
    ),
    "register": (
        "DirectX's slot, in one of four classes: t (SRV), u (UAV), b (CBV) and s"
        " (sampler). An array takes a range."
    ),
    "space": "A namespace for DirectX registers. For Vulkan it becomes the set.",
    "outline": (
        "HLSL as bindscope reads it without a compiler: the declarations, and what depends on what."
    ),
    "shift": (
        "What DXC adds to a register's number to make a Vulkan binding, by letter and space."
    ),
    "$Globals": (
        "The constant buffer that a compiler makes for the variables outside any cbuffer."
    ),
    "legalization": "The pass that gives every handle call an explicit binding.",
    "def-use graph": "Values as nodes, with an edge from each definition to each use.",
    "live": (
        "Reaching a side effect. A handle that is not live keeps its binding but gets no variable."
    ),
    "pipeline": "Modules, one for each stage, that share one layout.",
    "finding": "An error, warning or note about a shader, with its cause and a fix.",
}
