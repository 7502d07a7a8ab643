"""Every option of dxc is recognized in each of its spellings, and only safe ones are passed on."""

import pytest
from hlsl import compute, outline

from bindscope.compiler.compilers.options import names_an_output, split_flags
from bindscope.compiler.errors import FlagError


@pytest.mark.parametrize(
    ("line", "others"),
    [
        ("/Emain /Tcs_6_6 /I. /DN=4 /DF(x)=x", "-Emain -Tcs_6_6 -I. -DN=4 -DF(x)=x"),
        ("/E main /I /Shaders/common -D /O3", "-E main -I /Shaders/common -D /O3"),
        ("/I../include /Fo/out/a.cso a.hlsl", "-I../include a.hlsl"),
        ("/Engine/missing.hlsl /Data/missing.hlsl", "/Engine/missing.hlsl /Data/missing.hlsl"),
        ("-opt-select a b /denormftz /denorm any /Fre r -MFdeps -ferror-limit=3 x", "x"),
        (
            "/all_resources_bound /WX -Wno-unused --all-warnings -v /Qstrip_debug -P --json",
            "--json",
        ),
        ("/? -help", "--help --help"),
        ("-o out.ll -- -Zi", "-o out.ll -- -Zi"),
    ],
)
def test_dxcs_flags_are_taken_out_with_their_operands(line, others):
    assert split_flags(line.split())[1] == others.split()


def test_a_slash_means_the_same_as_a_dash():
    line = "-HV 2018 -auto-binding-space 3 -flegacy-resource-reservation -enable-16bit-types -Zpr"
    flags, _ = split_flags(line.split())
    assert (flags.hlsl_version, flags.default_set, flags.reserves_unused) == (2018, 3, True)
    assert split_flags(f" {line}".replace(" -", " /").split())[0] == flags


def test_a_real_dxc_is_never_given_a_flag_that_opens_or_writes_a_file():
    line = "-external a.dll /setprivate p -getprivateq -MD -ftime-trace=t -Fo o -P -link /O2 -Zi"
    assert split_flags(line.split())[0].words == ["-O2", "-Zi"]
    outputs = list(filter(names_an_output, line.split()))
    assert outputs == ["-getprivateq", "-ftime-trace=t", "-Fo"]


@pytest.mark.parametrize("line", ["/import-binding-tablet.csv", "-binding-table-define TABLE"])
def test_a_binding_table_is_refused(line):
    with pytest.raises(FlagError, match="can move a binding"):
        split_flags(line.split())


def test_a_flag_that_is_ignored_but_may_matter_is_named():
    trace = outline(
        compute("RWBuffer<int> O;", "O[0] = 1;"), "--compiler dxc -exports f -Oconfig=a"
    )
    assert trace.program.notes == [
        "a.hlsl: note: ignored -exports and -Oconfig, which can change what is used"
    ]
