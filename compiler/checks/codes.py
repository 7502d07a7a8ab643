"""Every finding's code, its severity, and what it means."""

from ..model.word import Word


class Severity(Word):
    """The gravest first."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


ERROR, WARNING, NOTE = Severity

CODES = {
    "type-collision": (ERROR, "One binding holds descriptor types that cannot share it."),
    "duplicate-name": (ERROR, "One name stands on two bindings or types, and LLVM merges them."),
    "order-id-conflict": (ERROR, "One order ID is used in two sets, which is fatal to LLVM."),
    "non-constant-binding": (ERROR, "An operand that LLVM must know at compile time is unknown."),
    "stage-collision": (ERROR, "Two modules put different descriptor types on one binding."),
    "register-overlap": (ERROR, "Two DirectX register ranges intersect."),
    "register-exhausted": (ERROR, "An implicit DirectX resource fits in no gap."),
    "counter-direction": (ERROR, "One DirectX counter is both incremented and decremented."),
    "heap-needs-sm66": (ERROR, "A descriptor heap is used below shader model 6.6."),
    "wrong-heap": (ERROR, "A sampler is taken from the resource heap, or the other way round."),
    "not-in-layout": (ERROR, "The Vulkan layout lacks a binding or push constants that are used."),
    "layout-mismatch": (ERROR, "The layout has it, with the wrong type, size or stages."),
    "not-in-root-signature": (ERROR, "No parameter of the root signature covers what is used."),
    "bad-root-signature": (ERROR, "Direct3D would refuse the root signature."),
    "shared-descriptor": (WARNING, "Two names share one descriptor, and one of them is written."),
    "heap-index-conflict": (WARNING, "One constant heap index is read as two descriptor types."),
    "missing-nonuniform": (WARNING, "An index varies from lane to lane and is not marked."),
    "mixed-bindless": (WARNING, "Unbounded arrays of several descriptor types share a binding."),
    "ignored-attribute": (WARNING, "The compiler ignores an annotation that asks for a place."),
    "unread-code": (WARNING, "A syntax error or an unknown name may hide a resource or a use."),
    "stage-alias": (WARNING, "Two modules put different names of one type on one binding."),
    "stage-mismatch": (WARNING, "One name, or a heap, has different places in two modules."),
    "compatible-alias": (NOTE, "Several views share one descriptor, which is legal."),
    "combined-image-sampler": (NOTE, "An image and a sampler share one binding, which is legal."),
    "heap-overlap": (NOTE, "A heap's typed arrays overlap by design."),
    "needs-mutable-descriptor": (NOTE, "A heap with several descriptor types needs an extension."),
    "runtime-array-not-last": (NOTE, "A runtime array cannot have a variable descriptor count."),
    "instance-index": (NOTE, "An index varies from instance to instance and is not marked."),
    "device-limit": (NOTE, "The shader needs more than Vulkan guarantees."),
    "dead-handle": (NOTE, "An unused DirectX handle holds a register that trunk would free."),
    "counter-order": (NOTE, "Nothing says which operand of a counter call is the set."),
    "compiler-differs": (NOTE, "No compiler was chosen, and DXC would place a resource elsewhere."),
    "not-understood": (NOTE, "The reader could not tell a type, a length or an instruction."),
}
SEVERITIES = {code: severity for code, (severity, _) in CODES.items()}
APPLICATION_CODES = (
    "not-in-layout",
    "layout-mismatch",
    "not-in-root-signature",
    "bad-root-signature",
)
