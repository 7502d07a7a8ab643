"""Every rule, by its code."""

from . import excuses
from .finding import Severity
from .rules import (
    capture,
    device,
    directx,
    fatal,
    hlsl,
    indices,
    names,
    overlaps,
    root_signature,
    sharing,
    stages,
    vulkan_layout,
)

_FAMILIES = (
    sharing,
    names,
    fatal,
    stages,
    overlaps,
    directx,
    indices,
    vulkan_layout,
    root_signature,
    capture,
    hlsl,
    device,
    excuses,
)
_LISTED = [rule for family in _FAMILIES for rule in family.RULES]

RULES = {rule.code: rule for severity in Severity for rule in _LISTED if rule.severity == severity}
"""The gravest rules come first."""
