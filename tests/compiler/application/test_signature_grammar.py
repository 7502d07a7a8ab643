"""A root signature is refused exactly where DXC 1.9 refuses it, and its pieces have exact spans."""

import random

import pytest
from hlsl import outline

from bindscope import InputError, check

VISIBILITIES = "SHADER_VISIBILITY_ALL shader_visibility_pixel SHADER_VISIBILITY_MESH"
REALS = "0 -1 +2 .5 1.f 1e1 -16.0f 15.99f 15.99"
GOOD_AND_BAD = {
    "space": ("0 1 +2 007 4294967279", "4294967280 4294967296 -1 0x1 1.0 1u unbounded"),
    "visibility": (VISIBILITIES, "0 SHADER_VISIBILITY_COMPUTE " + VISIBILITIES.replace(" ", "|")),
    "flags": (
        "0 DATA_VOLATILE data_static DATA_STATIC|DATA_STATIC",
        "1 0|DATA_STATIC DATA_STATIC|0 DATA_STATIC|DATA_VOLATILE DESCRIPTORS_VOLATILE"
        " DESCRIPTORS_VOLATILE|DATA_STATIC DESCRIPTORS_VOLATILE|DATA_VOLATILE"
        " DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS|DESCRIPTORS_VOLATILE",
    ),
    "numDescriptors": ("1 5 UNBOUNDED", "0 4294967294 -1 DESCRIPTOR_RANGE_OFFSET_APPEND"),
    "offset": ("0 9 DESCRIPTOR_RANGE_OFFSET_APPEND", "unbounded 4294967294 -1"),
    "filter": (
        "FILTER_ANISOTROPIC FILTER_COMPARISON_MIN_MAG_MIP_POINT filter_maximum_min_mag_mip_linear",
        "FILTER_BOGUS 0 FILTER_MIN_MAG_ANISOTROPIC_MIP_POINT",
    ),
    "addressV": ("TEXTURE_ADDRESS_WRAP TEXTURE_ADDRESS_MIRROR_ONCE", "1 COMPARISON_LESS"),
    "mipLODBias": (REALS, "16 -16.5 15.995 1e39 1f0 ."),
    "maxLOD": (REALS + " 3.402823466e+38f", "1e39 FLT_MAX 4294967296 1e"),
    "maxAnisotropy": ("0 1 16", "17 -1 2.0"),
    "comparisonFunc": ("COMPARISON_NEVER COMPARISON_ALWAYS COMPARISON_NONE", "LESS 1"),
    "borderColor": ("STATIC_BORDER_COLOR_OPAQUE_BLACK STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT", "0"),
    "num32BitConstants": ("1 4", "0 -1 unbounded"),
}
SAMPLER_KEYS = "filter addressV mipLODBias maxLOD maxAnisotropy comparisonFunc borderColor"
ROOT_FLAGS = (
    "0 ALLOW_STREAM_OUTPUT ALLOW_STREAM_OUTPUT|deny_mesh_shader_root_access"
    " SAMPLER_HEAP_DIRECTLY_INDEXED 00 LOCAL_ROOT_SIGNATURE 1 0|ALLOW_STREAM_OUTPUT DATA_STATIC"
)
# One digit for each seed: 1 if DXC 1.9.2602 compiles `shader(random_signature(seed))` as cs_6_6.
DXC_ACCEPTS = """
0100010000010111000100001000010011100110000001000001001111010000000100111010001010000111010110010001
0000100101010010100110000001000100111101110100000010011010011110010000001100001111011001110000100000
1000111000000001010000100100111101000110010000001010000100110010001000010001010001011010000010101010
0011010011101010110001010100000000001100011010100000111101011110001010011111011110101100011010011101
"""


def random_signature(seed):
    """Return a signature of a few elements. About every second one has a mistake."""
    rng = random.Random(seed)

    def is_mutated():
        return rng.random() < 0.05

    def element(name, letter, keys, arguments=()):
        arguments = [*arguments]
        for key in rng.sample(keys.split(), rng.randint(0, min(3, len(keys.split())))):
            arguments.append(f"{key} = {rng.choice(GOOD_AND_BAD[key][rng.random() < 0.2].split())}")
        if letter:
            wrong = rng.choice([letter.upper(), "u", "c"])
            arguments.append(f"{wrong if is_mutated() else letter}{rng.randrange(40)}")
        if is_mutated():
            arguments.append(rng.choice(["", "space = 3", "offset = 1", *arguments]))
        rng.shuffle(arguments)
        return f"{name}({', '.join(arguments[is_mutated() :])})"

    def parameter():
        name, letter = rng.choice([("CBV", "b"), ("srv", "t"), ("UAV", "u"), ("Sampler", "s")])
        match rng.randrange(6):
            case 0:
                return f"RootFlags({rng.choice([*ROOT_FLAGS.split(), ''])})"
            case 1:
                count = rng.choice(GOOD_AND_BAD["num32BitConstants"][rng.random() < 0.2].split())
                return element(
                    "RootConstants", "b", "space visibility", [f"num32BitConstants={count}"]
                )
            case 2:
                return element(name, letter, "space visibility flags")
            case 3:
                keys = "space numDescriptors offset flags"
                ranges = [
                    element(name, letter, keys) for _ in range(rng.choice([0, 1, 1, 1, 2, 2]))
                ]
                return element("DescriptorTable", "", "visibility", ranges)
        return element("StaticSampler", "s", SAMPLER_KEYS)

    return ", ".join(parameter() for _ in range(rng.randint(1, 2))) + "," * is_mutated()


def shader(signature):
    return f'[RootSignature("{signature}")] [numthreads(1, 1, 1)] void main() {{}}'


def is_accepted(source, flags=""):
    try:
        findings = check(outline(source, f"--compiler dxc -T cs_6_6 {flags}"))
    except InputError:
        return False
    return not any(finding.severity == "error" for finding in findings)


def test_seeded_mutants_get_the_verdicts_of_dxc():
    verdicts = "".join(DXC_ACCEPTS.split())
    assert len(verdicts) == 400
    for seed, verdict in enumerate(verdicts):
        signature = random_signature(seed)
        assert is_accepted(shader(signature)) == (verdict == "1"), signature


def test_version_1_0_has_no_flags():
    source = shader("CBV(b0, flags = DATA_STATIC)")
    assert is_accepted(source)
    assert not is_accepted(source, "-force-rootsig-ver rootsig_1_0")


def test_the_macro_of_a_flag_sees_the_shaders_macros():
    source = """
        #if __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE && defined(__hlsl_dx_compiler)
        #define RS "UAV(u0)"
        #else
        #define RS ""
        #endif
        RWByteAddressBuffer Out; [numthreads(1, 1, 1)] void main() { Out.Store(0, 1); }"""
    assert is_accepted(source, "-rootsig-define RS")
    assert not is_accepted(source.replace("u0", "u1"), "-rootsig-define RS")


@pytest.mark.parametrize("flags", ["", "-rootsig-define RS"])
def test_each_slot_has_the_span_at_which_it_was_written(flags):
    source = (
        '#define UNUSED "CBV(b0), "\n'
        '#define RS "CBV(b0), " \\\n  "DescriptorTable(SRV(t0, \\\nspace = 1)), " /* é */ "UAV(u2)"\n'
        "[RootSignature(RS)] [numthreads(1, 1, 1)] void main() {}"
    )
    slots = outline(source, f"--compiler dxc {flags}").program.root_signatures["main"].slots
    assert [(slot.span.line, slot.span.quote) for slot in slots] == [
        (2, "CBV(b0)"),
        (3, "SRV(t0, \\\nspace = 1)"),
        (4, "UAV(u2)"),
    ]
