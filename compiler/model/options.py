"""The options that one stage is read and numbered with."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .compiler import Compiler
from .dxc_flags import DxcFlags
from .word import Word


class CounterOrder(Word):
    """The order of the last two operands of `counterhandlefrombinding`."""

    SET_BINDING = "set-binding"
    BINDING_SET = "binding-set"


class Options(NamedTuple):
    """The command line's choices for one stage, with the paths of the tools to run."""

    ir_compiler: Compiler
    """Whose rules number LLVM IR, and also HLSL when the user has chosen no compiler."""
    triple: str | None = None
    counter_order: str | None = None
    drop_unused: bool = False
    clang: str | None = None
    profile: str | None = None
    entry: str | None = None
    defines: Sequence[str] = ()
    includes: Sequence[str] = ()
    compiler: Compiler | None = None
    """The compiler that the user has chosen for HLSL, if any."""
    outline: bool = False
    """Whether HLSL is always read as an outline, without running clang."""
    needs_ir: bool = True
    """Whether anything will show the IR. If not, an outline is little but its handle calls."""
    prefers_directx: bool = False
    """Whether HLSL is compiled for DirectX when no triple is given."""
    dxc: DxcFlags = DxcFlags()
    dxc_path: str | None = None
    glslang: str | None = None
    slangc: str | None = None
    part: str | None = None
    """The name or the number of the module to read, in a file of IR that has several."""
    llc: str | None = None
    """The user's own build of llc, against which `verify` holds the numbers."""
    headers: Mapping[str, bytes] = {}
    """The text to read in place of some files, keyed by their real paths.

    A sample's header has no path, so its key is the name by which it is included.
    """

    @property
    def hlsl_compiler(self) -> Compiler:
        """The compiler whose rules number HLSL."""
        return self.compiler or self.ir_compiler
