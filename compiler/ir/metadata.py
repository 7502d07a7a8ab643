"""Reads the named metadata and the function attributes that resources depend on."""

import re

from .calls import operand_list
from .module import IrFunction, Module
from .tokens import unescape
from .types import Malformed

_NODE = re.compile(r"=\s*(?:distinct\s*)?!\s?\{")
_PAIR = re.compile(r'"([^"]*)"(?:\s*=\s*"([^"]*)")?')


def named_nodes(module: Module, name: str) -> list[list[str]]:
    """Return the operands of each node that a named metadata, such as `!dx.valver`, lists."""
    return [node_operands(module, node) for node in node_operands(module, name)]


def string_attributes(module: Module, function: IrFunction) -> dict[str, str]:
    """Return the `"key"="value"` attributes of a function, with those of its attribute groups."""
    header = module.code[function.id]
    groups = [module.attribute_groups.get(group) for group in re.findall(r"#\d+", header)]
    texts = [header, *(module.code[id] for id in groups if id is not None)]
    return {key: unescape(value) for text in texts for key, value in _PAIR.findall(text)}


def node_operands(module: Module, name: str) -> list[str]:
    """Return the operands of a node. `null` and other names that are no node have none."""
    code = module.code[module.metadata[name]] if name in module.metadata else ""
    node = _NODE.search(code)
    try:
        return [operand for operand in operand_list(code, node.end())[0] if operand] if node else []
    except Malformed as fault:
        raise module.error(module.metadata[name], str(fault)) from None
