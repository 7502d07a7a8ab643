"""Decodes the calls that create handles, through one table for LLVM 20 to trunk."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...limits import U32
from ...model.declaration import Origin
from ...model.resource_type import ResourceType
from ..blocks import head
from ..calls import Call, bare, integer, parse_call, value_of
from ..module import Module
from ..tokens import blank_comments, references, spell, unspell
from ..types import Malformed, Type, first_type, mangle
from .handle_types import handle_type

FROM_BINDING = "handlefrombinding"
FROM_IMPLICIT = "handlefromimplicitbinding"
FROM_HEAP = "handlefromheap"
COUNTER_FROM_BINDING = "counterhandlefrombinding"
COUNTER_FROM_IMPLICIT = "counterhandlefromimplicitbinding"
COUNTER_FROM_HEAP = "counterhandlefromheap"

_FORMS = {
    FROM_BINDING: (
        "set binding range index name",
        "set binding range index nonuniform name",
        "set binding range index nonuniform",
    ),
    FROM_IMPLICIT: ("order set range index name", "order set range index nonuniform name"),
    FROM_HEAP: ("index", "index sampler"),
    # LLVM 22 and 23 have `binding` first: see counter_order.py.
    COUNTER_FROM_BINDING: ("main set binding",),
    COUNTER_FROM_IMPLICIT: ("main order set",),
    COUNTER_FROM_HEAP: ("main",),
}
"""The roles of each intrinsic's operands, newest form first. A DirectX space is a `set` here."""
_ROLE_TYPES = {"name": "ptr", "nonuniform": "i1", "sampler": "i1", "main": "target"}
_SIGNATURES = {
    (name, *(_ROLE_TYPES.get(role, "i32") for role in form.split())): tuple(form.split())
    for name, forms in _FORMS.items()
    for form in forms
}
"""Maps an intrinsic's name and the types of its operands to the roles of those operands."""
_ORIGINS = {
    FROM_BINDING: Origin.EXPLICIT,
    FROM_IMPLICIT: Origin.IMPLICIT,
    FROM_HEAP: Origin.HEAP,
    COUNTER_FROM_BINDING: Origin.EXPLICIT,
    COUNTER_FROM_IMPLICIT: Origin.IMPLICIT,
    COUNTER_FROM_HEAP: Origin.HEAP,
}
CONSTANT_ROLES = ("order", "set", "binding", "range")
"""LLVM needs these operands to be constants."""

_INTRINSIC = re.compile(r'@"?llvm\.(spv|dx)\.resource\.([a-z]+)')


class Handle(NamedTuple):
    """One call that creates a handle. A number is None if it is absent or not a constant."""

    id: int
    call: Call
    prefix: str
    """The backend's part of the intrinsic's name: `spv` or `dx`."""
    intrinsic: str
    origin: Origin
    is_counter: bool
    type: ResourceType
    ir_type: Type
    operands: dict[str, str]
    """The type and the value of each operand, by its role."""
    set: int | None
    binding: int | None
    order: int | None
    range: int | None
    name: str | None
    count: int  # type: ignore[assignment]
    """The number of descriptors, or 0 for an unbounded array."""
    not_constant: tuple[str, ...]
    """The operands that LLVM needs to be constants and that are not."""

    def value(self, role: str) -> str:
        """Return the operand in a role without its type, or "" if the call has no such role."""
        return value_of(self.operands[role]) if role in self.operands else ""


@lru_cache(maxsize=4096)
def resource_intrinsic(callee: str) -> tuple[str, str]:
    """Return a callee's backend and short name, such as `spv` and `getpointer`, or two blanks."""
    match = _INTRINSIC.match(callee)
    return (match[1], match[2]) if match else ("", "")


@lru_cache(maxsize=4096)
def mangled_name(prefix: str, intrinsic: str, overloads: tuple[Type, ...]) -> str:
    """Return the symbol of a resource intrinsic that is overloaded on these types."""
    return spell("@", ".".join([f"llvm.{prefix}.resource.{intrinsic}", *map(mangle, overloads)]))


def roles_of(intrinsic: str, arguments: list[str]) -> tuple[str, ...] | None:
    """Return the role of each operand, or None if the intrinsic has no form with these types."""
    return _SIGNATURES.get((intrinsic, *(_operand(argument)[0] for argument in arguments)))


def find_handles(module: Module) -> dict[int, Handle]:
    """Return every call that creates a handle, by its id. Raises `InputError`."""
    handles: dict[int, Handle] = {}
    code = module.code
    for function in module.functions.values():
        for id in [id for id in function.body if "handlefrom" in code[id]]:
            try:
                if handle := _decode(module, id):
                    handles[id] = handle
            except Malformed as fault:
                raise module.error(id, f"malformed resource call: {fault}") from None
    return handles


def _as_written(call: Call, module: Module, id: int) -> Call:
    """Return the call with the user's own indent, spelling of the result and comment."""
    text = module.statements[id]
    code = blank_comments(text)
    return call._replace(
        indent=text[: len(text) - len(text.lstrip(" \t"))],
        result=head(text)[0],
        trailer=call.trailer.rstrip() + text[len(code.rstrip()) :],
    )


def _decode(module: Module, id: int) -> Handle | None:
    """Decode a statement as a handle call, or return None if it is not one. Raises `Malformed`."""
    call = parse_call(module.code[id])
    if call is None:
        if any(resource_intrinsic(name)[1] in _FORMS for name in references(module.code[id])):
            raise Malformed("expected 'call', the handle's type, the intrinsic and its operands")
        return None
    prefix, intrinsic = resource_intrinsic(call.callee)
    if intrinsic not in _FORMS:
        return None
    kinds, texts, values = zip(*map(_operand, call.arguments or [""]), strict=True)
    roles, type, ir_type = _form(call.callee, call.returns, kinds)
    operands = dict(zip(roles, texts, strict=True))
    numbers = dict(zip(roles, values, strict=True))
    if "" in texts:
        raise Malformed(f"the {roles[texts.index('')]} operand has no value")
    if main := operands.get("main"):
        first_type(main.rpartition(" ")[0])  # This raises if the buffer's type is malformed.
    name = None
    if pointer := operands.get("name"):
        symbol = pointer[4:]  # This skips "ptr ".
        if symbol not in module.variables:  # The operand may be a constant expression.
            symbol = next(reversed(references(pointer)), "")
        name = module.string(symbol)
    length = numbers.get("range")
    is_unbounded = intrinsic == FROM_HEAP or length == U32  # clang 22 writes -1.
    return Handle(
        id,
        call if module.code[id] is module.statements[id] else _as_written(call, module, id),
        prefix,
        intrinsic,
        _ORIGINS[intrinsic],
        main is not None,
        type,
        ir_type,
        operands,
        numbers.get("set"),
        numbers.get("binding"),
        numbers.get("order"),
        length,
        name,
        0 if is_unbounded else 1 if length is None else length,
        not_constant(numbers),
    )


def not_constant(numbers: dict[str, int | None]) -> tuple[str, ...]:
    return tuple([role for role in CONSTANT_ROLES if numbers.get(role, 0) is None])


@lru_cache(maxsize=256)
def _operand(argument: str) -> tuple[str, str, int | None]:
    """Return the first word of an operand's type, the operand without attributes, and its number.

    The text is empty if the operand has no value, and the number is None unless it is an `i32`.
    """
    text = bare(argument)
    kind, _, value = text.partition(" ")
    number = integer(value) if kind == "i32" else None
    return kind.partition("(")[0], text if value else "", number


@lru_cache(maxsize=4096)
def _form(
    callee: str, returns: str, kinds: tuple[str, ...]
) -> tuple[tuple[str, ...], ResourceType, Type]:
    """Return the roles of a call's operands and the type of its result. Raises `Malformed`."""
    prefix, intrinsic = resource_intrinsic(callee)
    roles = _SIGNATURES.get((intrinsic, *kinds))
    if roles is None or ("sampler" in roles and prefix == "spv"):
        newest = _FORMS[intrinsic][0].split()
        form = ", ".join(f"{_ROLE_TYPES.get(role, 'i32')} {role}" for role in newest)
        raise Malformed(f"{intrinsic} takes ({form})")
    ir_type = first_type(returns)
    type = handle_type(ir_type)
    if (prefix == "dx") != bool(type.register_class) or (prefix == "dx" and "main" in roles):
        raise Malformed(f"{unspell(callee)} cannot give a {type.hlsl} of the other backend")
    return roles, type, ir_type
