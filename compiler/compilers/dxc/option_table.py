"""Every option of dxc 1.9: how it is spelled, what it takes, and what bindscope does with it."""

import os
import re
from enum import Enum, auto
from typing import NamedTuple


class Role(Enum):
    """What bindscope does with an option of dxc."""

    PASSED_ON = auto()
    """The option is modelled or cannot move a binding. `verify` gives it to the real dxc."""
    NOT_MODELLED = auto()
    """The option may change which resources are used, so the user is told that it is ignored."""
    REFUSED = auto()
    """The option assigns bindings by rules that are not modelled."""
    OUTPUT = auto()
    """The option makes dxc write a file. It is never given to the real dxc."""
    DROPPED = auto()
    """The option makes dxc open a file or do another job. It is never given to the real dxc."""
    SHARED = auto()
    """bindscope has the same flag."""
    HELP = auto()


class Option(NamedTuple):
    name: str
    """The option without its leading `-` or `/`."""
    role: Role
    operands: str = ""
    """The names of the words that follow the option."""
    joins: bool = False
    """Whether a value may follow in the same word, as in `-Emain`."""


def _options(role: Role, names: str, operands: str = "", joins: bool = False) -> list[Option]:
    """Make an option of each name. A name that ends in `=` is always joined to its value."""
    return [Option(name, role, operands, joins or name.endswith("=")) for name in names.split()]


_HARMLESS_SWITCHES = """
    H Vi O0 O1 O2 O3 Od WX Vd Zi Zs Zss Zsb Gfa Gfp Gec Ges Gis Cc Ni No Lx nologo no-warnings
    Qunused-arguments Qstrip_reflect Qstrip_debug Qembed_debug Qstrip_priv Qsource_in_debug_module
    Qpdb_in_private Qstrip_rootsignature Qkeep_reflect_in_dxil Qstrip_reflect_from_dxil
    res-may-alias res_may_alias all-resources-bound all_resources_bound
    pack-prefix-stable pack_prefix_stable pack-optimized pack_optimized
    no-legacy-cbuf-layout not_use_legacy_cbuf_load enable_unbounded_descriptor_tables
    enable-lifetime-markers disable-lifetime-markers force-zero-store-lifetimes
    enable-payload-qualifiers disable-payload-qualifiers disable-exception-handling
    ignore-line-directives ignore-opt-semdefs preserve-intermediate-values
    fdiagnostics-color fdiagnostics-color= fdiagnostics-format= fdiagnostics-show-category=
    fdiagnostics-show-option fno-diagnostics-show-option ferror-limit=
    fconstexpr-depth= fconstexpr-steps= fconstexpr-backtrace-limit=
    funsafe-math-optimizations fno-unsafe-math-optimizations fassociative-math fno-associative-math
    fno-reciprocal-math ffinite-math-only fno-finite-math-only fsigned-zeros flimited-precision=
    fhonor-nans fno-honor-nans fhonor-infinities fno-honor-infinities
    fdisable-loc-tracking fnew-inlining-behavior
    fvk-stage-io-order= fvk-invert-y fvk-use-dx-position-w
    fvk-support-nonzero-base-instance fvk-support-nonzero-base-vertex
    fspv-use-legacy-buffer-matrix-order fspv-reflect fspv-debug= fspv-extension=
    fspv-reduce-load-size fspv-fix-func-call-arguments fspv-entrypoint-name=
    fspv-enable-maximal-reconvergence fspv-use-vulkan-memory-model fspv-use-unknown-image-format
    fspv-use-emulated-heap fspv-preserve-interface
"""
_MODELLED_SWITCHES = """
    spirv Zpr Zpc enable-16bit-types flegacy-resource-reservation fvk-auto-shift-bindings
    fvk-use-gl-layout fvk-use-dx-layout fvk-use-scalar-layout fspv-target-env=
    fspv-flatten-resource-arrays fspv-preserve-bindings fspv-use-descriptor-heap
"""
_OTHER_JOBS = """
    P Po M Odump ast-dump ast-dump-implicit dumpbin link recompile extractrootsignature metal
    skip-serialization
    verify verify= verbose v ftime-report ftime-trace ftime-trace-granularity= -all-warnings
    print-before-all print-after-all fspv-print-all d dM dD MD
    unchanged skip-fn-body skip-static global-extern-by-default keep-user-macro line-directive
    extract-entry-uniforms remove-unused-globals remove-unused-functions decl-global-cb
"""
_HEAP_FLAGS = "fvk-bind-resource-heap fvk-bind-sampler-heap fvk-bind-counter-heap"

OPTIONS = {
    option.name: option
    for option in (
        *_options(Role.SHARED, "T E D I", "VALUE", joins=True),
        *_options(Role.HELP, "? help -help-hidden"),
        *_options(Role.PASSED_ON, _MODELLED_SWITCHES + _HARMLESS_SWITCHES),
        *_options(Role.PASSED_ON, "W", joins=True),
        *_options(Role.PASSED_ON, "fvk-b-shift fvk-t-shift fvk-s-shift fvk-u-shift", "SHIFT SPACE"),
        *_options(Role.PASSED_ON, f"fvk-bind-globals {_HEAP_FLAGS}", "BINDING SET"),
        *_options(Role.PASSED_ON, "fvk-bind-register vkbr", "REGISTER SPACE BINDING SET"),
        *_options(Role.PASSED_ON, "auto-binding-space", "SPACE"),
        *_options(Role.PASSED_ON, "HV", "YEAR"),
        *_options(Role.PASSED_ON, "rootsig-define ignore-semdef override-semdef", "MACRO"),
        *_options(Role.PASSED_ON, "opt-enable opt-disable encoding precise-output", "NAME"),
        *_options(Role.PASSED_ON, "opt-select", "NAME VARIANT"),
        *_options(Role.PASSED_ON, "fspv-max-id memdep-block-scan-limit", "NUMBER"),
        *_options(Role.PASSED_ON, "validator-version", "VERSION"),
        *_options(Role.PASSED_ON, "force-rootsig-ver force_rootsig_ver", "VERSION", joins=True),
        *_options(Role.PASSED_ON, "denorm", "MODE", joins=True),
        *_options(Role.NOT_MODELLED, "fcgl Oconfig= flegacy-macro-expansion export-shaders-only"),
        *_options(Role.NOT_MODELLED, "exports default-linkage", "VALUE"),
        *_options(Role.REFUSED, "import-binding-table", "FILE", joins=True),
        *_options(Role.REFUSED, "binding-table-define", "MACRO"),
        *_options(Role.REFUSED, "keep-all-resources consistent-bindings"),
        *_options(Role.REFUSED, "fhlsl-unused-resource-bindings="),
        *_options(
            Role.OUTPUT, "Fo Fc Fh Fe Fd Fi Fre Frs Fsh Vn MF getprivate", "NAME", joins=True
        ),
        *_options(Role.OUTPUT, "ftime-trace="),
        *_options(Role.DROPPED, _OTHER_JOBS),
        *_options(Role.DROPPED, "external external-fn print-before print-after", "NAME"),
        *_options(
            Role.DROPPED, "setprivate setrootsignature verifyrootsignature", "FILE", joins=True
        ),
    )
}
_JOINED = sorted((name for name in OPTIONS if OPTIONS[name].joins), key=len, reverse=True)
_FUTURE_SWITCH = re.compile(r"-(?:Z[a-z]+|Q[a-z_]+|fspv-[a-z-]+(?:=.*)?|fvk-use-[a-z-]+)")
"""The families that grow with each release of dxc, and whose members do not move a binding."""
_AFTER_A_SLASH = {"T": r"\w+", "E": r"\w+", "D": r"\w+(?:[(=].*)?", "W": r"[\w-]+"}
"""The values that tell `/Emain` from the path of a missing file, such as `/Engine/sky.hlsl`."""


def find_option(word: str) -> tuple[Option | None, str]:
    """Return the option that a word spells, if any, and the value that is joined to it."""
    prefix, rest = word[:1], word[1:]
    if prefix not in ("-", "/") or (prefix == "/" and _is_path(word)):
        return None, ""
    if rest in OPTIONS:
        return OPTIONS[rest], ""
    for name in filter(rest.startswith, _JOINED):
        value = rest.removeprefix(name)
        if prefix == "-" or re.fullmatch(_AFTER_A_SLASH.get(name, ".*"), value):
            return OPTIONS[name], value
    return Option(rest, Role.PASSED_ON) if _FUTURE_SWITCH.fullmatch(word) else None, ""


def _is_path(word: str) -> bool:
    """Return whether a word that starts with a slash lies in a folder that exists."""
    return os.path.exists("/" + word.split("/")[1])
