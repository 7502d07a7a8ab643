"""Tests the commands on a folder and on a project file."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
VERTEX = "Buffer<float4> A : register(t0);\nfloat4 main() : SV_Position { return A[0]; }\n"
PIXEL = "Buffer<float4> A : register(t0);\nfloat4 main() : SV_Target { return A[0]; }\n"
CLASHING = PIXEL.replace("Buffer<float4> A", "StructuredBuffer<float4> A")
COMPUTE = "RWBuffer<float> O : register(u0);\n[numthreads(1,1,1)] void main() { O[0] = 1; }\n"
PIPELINE = 'version = 1\n[[pipeline]]\nname = "a"\n'


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def frozen():
    shutil.copytree(ROOT / "tests/formats/v1/project", "p")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def replace(name, old, new):
    assert old in Path(name).read_text()
    Path(name).write_text(Path(name).read_text().replace(old, new))


def checked(run, *words):
    status, out, _ = run("check", *words, "--format", "json")
    return status, json.loads(out)


def codes(document):
    return [(finding["pipeline"], finding["code"]) for finding in document["findings"]]


def test_a_folder_is_grouped_by_stem_and_language_with_compute_apart(run):
    both = "float4 VS() : SV_Position { return 0; }\nfloat4 PS() : SV_Target { return 0; }\n"
    write(
        {
            "s/a.vert": f"// Was gl_Position.\n{VERTEX}",
            "s/a.ps.hlsl": PIXEL,
            "s/a.hlsl": COMPUTE,
            "s/a.wide.frag": CLASHING,
            "s/b/a.ps.hlsl": CLASHING,
            "s/both.hlsl": both,
            "s/either.hlsl": both + "float4 Other() : SV_Target { return 1; }\n",
            "s/c.vs.hlsl": VERTEX,
            "s/c.ps.ll": (ROOT / "samples/faults/stage-collision.ps.ll").read_text(),
            "s/.hidden/a.hlsl": "(",
            "s/notes.txt": "(",
        }
    )
    if sys.platform != "win32":
        os.mkfifo("s/pipe.hlsl")
    status, document = checked(run, "s", "-spirv")
    assert (status, document["findings"]) == (0, [])
    assert {pipeline["name"]: pipeline["files"] for pipeline in document["pipelines"]} == {
        "a": ["s/a.ps.hlsl", "s/a.vert"],
        "a.hlsl": ["s/a.hlsl"],
        "a.wide": ["s/a.wide.frag"],
        "b/a": ["s/b/a.ps.hlsl"],
        "both": ["s/both.hlsl"],
        **{f"either.hlsl ({entry})": ["s/either.hlsl"] for entry in ("VS", "PS", "Other")},
        "c (HLSL)": ["s/c.vs.hlsl"],
        "c (LLVM IR)": ["s/c.ps.ll"],
    }


def test_headers_and_glsl_are_passed_over_and_counted(run, monkeypatch):
    monkeypatch.setenv("BINDSCOPE_GLSLANG", "none")
    write(
        {
            "s/a.hlsli": "(",
            "s/b.frag": "#version 450\nvoid main() {}",
            "s/maths.hlsl": "float f();\n",
        }
    )
    status, out, err = run("check", "s")
    assert (status, out) == (2, "")
    assert "no shader in this folder that can be read; passed over 2 headers and 1" in err
    write({"s/part.hlsl": "#ifndef N\n#error\n#endif\n"})
    write({"s/c.hlsl": f'#define N\n#include "part.hlsl"\n{COMPUTE}'})
    status, out, _ = run("check", "s", "-spirv")
    assert status == 0
    assert out.endswith("of 1 shader · passed over 3 headers and 1 GLSL source\nno findings\n")
    headers, glsl = out.splitlines()[:2]
    assert headers == "note: passed over 3 headers: s/a.hlsli, s/maths.hlsl and s/part.hlsl"
    assert glsl.startswith("note: passed over 1 GLSL source: s/b.frag; such a source is read if")


@pytest.mark.parametrize(
    ("vertex", "pixel", "name"), [("SkyVS", "SkyPS", "Sky"), ("sky_vert", "sky_frag", "sky")]
)
def test_stages_are_paired_by_the_ends_of_their_names_and_the_rest_are_named(
    run, vertex, pixel, name
):
    write({f"s/{vertex}.hlsl": VERTEX, f"s/{pixel}.hlsl": CLASHING})
    write(
        {
            "s/BlurPS.hlsl": PIXEL,
            "s/BlurCS.hlsl": COMPUTE,
            "s/MAPS.hlsl": PIXEL,
            "s/MAVS.hlsl": VERTEX,
        }
    )
    document = checked(run, "s", "-spirv")[1]
    assert codes(document) == [(name, "stage-collision")]
    assert {pipeline["name"] for pipeline in document["pipelines"]} == {
        name,
        "BlurPS",
        "BlurCS",
        "MAPS",
        "MAVS",
    }
    assert document["unpaired"] == ["s/BlurPS.hlsl", "s/MAPS.hlsl", "s/MAVS.hlsl"]
    assert "checked 3 graphics stages against no other: s/BlurPS" in run("check", "s", "-spirv")[1]


@pytest.mark.parametrize("project", ["p", "p/bindscope.toml", "."])
def test_a_shader_that_the_project_file_does_not_list_is_named(run, project):
    write({"p/bindscope.toml": PIPELINE + "stages = ['a.hlsl -spirv']", "p/part.hlsl": COMPUTE})
    write(
        {"p/a.hlsl": '#include "part.hlsl"', "p/new/b.frag": PIXEL, "p/a.spv": "", "p/c.hlsli": ""}
    )
    assert checked(run, project)[1]["skipped"] == [{"file": "p/new/b.frag", "reason": "unlisted"}]
    note = 'passed over 1 unlisted shader: p/new/b.frag; to fail on these, put unlisted = "error"'
    assert note in " ".join(run("check", project)[1].split())


def test_unlisted_shaders_can_be_errors_below_too_unless_they_are_excluded(run):
    listing = PIPELINE + "stages = ['a.hlsl -spirv']"
    write({"bindscope.toml": f"unlisted = 'error'\n{listing}", "in/bindscope.toml": listing})
    write({"a.hlsl": '#include "part.hlsl"', "part.hlsl": COMPUTE, "in/a.hlsl": COMPUTE})
    assert run("check", ".")[0] == 0
    write({"wip/deep/b.hlsl": COMPUTE, "in/c.old.hlsl": COMPUTE, "in/d.hlsl": COMPUTE})
    status, document = checked(run, ".")
    failed = [pipeline["name"] for pipeline in document["pipelines"] if pipeline["error"]]
    assert (status, failed) == (2, ["wip/deep/b.hlsl", "in/c.old.hlsl", "in/d.hlsl"])
    assert run("layout", ".")[0] == 0
    replace("bindscope.toml", "version", "exclude = ['wip/', '*.old.hlsl']\nversion")
    replace("in/bindscope.toml", "version", "unlisted = 'note'\nversion")
    status, document = checked(run, ".")
    assert (status, [skipped["file"] for skipped in document["skipped"]]) == (0, ["in/d.hlsl"])


@pytest.mark.parametrize("folder", [".", "p"])
@pytest.mark.parametrize(
    ("pattern", "left"),
    [(".", []), ("w*", ["b"]), ("wip/deep", ["b"]), ("wi", ["b", "c"]), (".*", ["b", "c"])],
)
def test_an_exclude_matches_whole_names_of_files_and_folders(run, folder, pattern, left):
    listing = f"exclude = ['{pattern}']\n{PIPELINE}stages = ['a.hlsl -spirv']"
    write({f"{folder}/{name}.hlsl": COMPUTE for name in ("a", "b", "wip/deep/c")})
    write({f"{folder}/bindscope.toml": listing})
    assert [Path(skip["file"]).stem for skip in checked(run, folder)[1]["skipped"]] == left


@pytest.mark.parametrize(("project", "prefix"), [("p", ""), ("p/bindscope.toml", ""), (".", "p/")])
def test_a_project_file_below_another_is_read_unless_its_shaders_are_listed(run, project, prefix):
    write({"p/bindscope.toml": PIPELINE + "stages = ['a.hlsl -spirv']", "p/a.hlsl": COMPUTE})
    write({"p/in/bindscope.toml": PIPELINE + "flags = '-spirv'\nstages = ['b.vert', 'b.frag']"})
    write({"p/in/b.vert": VERTEX, "p/in/b.frag": CLASHING})
    status, document = checked(run, project)
    assert (status, codes(document)) == (1, [(f"{prefix}in/a", "stage-collision")])
    assert document["skipped"] == []
    replace("p/bindscope.toml", "'a.hlsl -spirv'", "'a.hlsl -spirv', 'in/b.vert -spirv'")
    assert codes(checked(run, project)[1]) == codes(document)
    replace("p/bindscope.toml", "'a.hlsl -spirv'", "'in/b.frag -spirv'")
    assert codes(checked(run, project)[1]) == [(f"{prefix}a", "stage-collision")]


def test_diff_says_that_what_came_or_went_is_unused(run):
    write({"old/a.hlsl": COMPUTE, "new/a.hlsl": f"Texture2D Spare : register(t9);\n{COMPUTE}"})
    assert "took 0:9, though it is unused" in run("diff", "old", "new", "-spirv")[1]
    assert "freed 0:9, though it was unused" in run("diff", "new", "old", "-spirv")[1]


def test_an_ignore_that_matches_nothing_is_named_with_its_line(run):
    write({"a.vert": VERTEX, "a.frag": CLASHING, "bindscope.toml": """version = 1
        flags = "-spirv"
        ignore = ["stage-collision:A"]
        [[pipeline]]
        name = "clashes"
        stages = ["a.vert", "a.frag"]
        [[pipeline]]
        name = "clean"
        stages = ["a.vert"]
        ignore = ["stage-collision:A"]"""})  # fmt: skip
    status, out, _ = run("check", ".", "--ignore", "device-limit", "--strict")
    assert (status, [line for line in out.splitlines() if line.startswith("note")]) == (0, [
        "note: --ignore: ignoring device-limit matches no finding",
        "note: bindscope.toml:10: ignoring stage-collision:A matches no finding",
    ])  # fmt: skip
    write({"a.vert": "("})
    assert checked(run, ".")[1]["unmatched_ignores"] == []


def test_emit_takes_one_pipeline_of_a_project(run):
    write({"s/a.vert": VERTEX, "s/a.frag": PIXEL})
    expected = run("emit", "s/a.frag", "s/a.vert", "-spirv")
    assert expected[0] == 0 and run("emit", "s", "-spirv") == expected
    write({"s/b.frag": "("})
    assert run("emit", "s", "-spirv", "--pipeline", "a") == expected
    assert run("emit", "s", "-spirv", "--pipeline", "b")[:2] == (2, "")


def test_verify_goes_through_a_project(run, frozen):
    status, out, _ = run("verify", "p", "--json", "--dxc", "none")
    modules = [
        (module["pipeline"], module["parts"][0]["name"]) for module in json.loads(out)["modules"]
    ]
    assert (status, modules) == (0, [*[("deferred", "module")] * 2, ("unshadowed", "module")])
    os.remove("p/deferred.vert")
    status, out, _ = run("verify", "p", "--dxc", "none")
    assert (status, out.startswith("pipeline deferred\np/lighting.hlsl")) == (2, True)


def test_hlsl_with_a_name_from_glsl_is_not_passed_over(run):
    write({"s/a.rmiss": 'static float gl_T;\n[shader("miss")] void main(inout RayDesc p) {}'})
    assert [pipeline["name"] for pipeline in checked(run, "s", "-spirv")[1]["pipelines"]] == ["a"]


def test_it_goes_on_past_a_file_that_cannot_be_read(run):
    write({"s/a.vs.hlsl": VERTEX, "s/a.ps.hlsl": "\nfloat4 main( {", "s/b.vs.hlsl": VERTEX})
    error = "s/a.ps.hlsl:2:14: error: this '{' is not closed"
    for command in (["check"], []):
        status, out, err = run(*command, "s", "-spirv")
        assert (status, err) == (2, f"{error}\n")
        assert out.splitlines()[-1] == "1 file not read, and so not checked"
    write({"s/b.ps.hlsl": CLASHING})
    status, document = checked(run, "s", "-spirv")
    assert (status, codes(document)) == (2, [("b", "stage-collision")])
    assert document["pipelines"] == [
        {"name": "a", "files": ["s/a.ps.hlsl", "s/a.vs.hlsl"], "error": error},
        {"name": "b", "files": ["s/b.ps.hlsl", "s/b.vs.hlsl"], "error": None},
    ]
    (sarif,) = json.loads(run("check", "s", "-spirv", "--format", "sarif")[1])["runs"]
    assert [result["properties"] for result in sarif["results"]] == [{"pipeline": "b"}]
    assert sarif["invocations"][0]["executionSuccessful"] is False
    assert len(sarif["invocations"][0]["toolExecutionNotifications"]) == 1
    assert run("layout", "s", "-spirv")[0] == 2


def test_two_cbuffers_that_share_only_a_name_are_no_mismatch(run):
    text = "struct U { float4 %s; };\ncbuffer ubo : register(b%d) { U ubo; }\n"
    text += "float4 main() : %s { return ubo.%s; }\n"
    write({"s/a.vert": text % ("view", 0, "SV_Position", "view")})
    for field, expected in (("tint", []), ("view", [("a", "stage-mismatch")])):
        write({"s/a.frag": text % (field, 1, "SV_Target", field)})
        assert codes(checked(run, "s", "-spirv")[1]) == expected


def test_the_project_file_of_version_1(run, frozen):
    for name in ("p", "p/bindscope.toml"):
        status, out, _ = run("check", name, "--strict")
        assert (status, out.splitlines()[-1]) == (0, "no findings · 1 ignored")
        assert run("diff", "p/bindings.lock", name) == (0, "no changes in 3 shaders\n", "")
    assert [pipeline["name"] for pipeline in checked(run, ".")[1]["pipelines"]] == [
        "p/deferred",
        "p/unshadowed",
    ]


def test_a_finding_is_ignored_for_one_resource_only(run, frozen):
    replace("p/bindscope.toml", "alias:Noise", "alias:Camera")
    assert codes(checked(run, "p")[1]) == [("deferred", "stage-alias")]
    assert codes(checked(run, "p", "--ignore", "stage-alias:Shadows")[1]) == []
    two = "--ignore", "type-collision:Blur", "--ignore", "type-collision:Source"
    assert run("check", "sample:type-collision", *two)[0] == 0
    assert run("check", "sample:type-collision", "--ignore", "type-collision:Offsets")[0] == 1


def test_a_pipeline_is_held_against_its_layout(run, frozen):
    replace("p/layouts/deferred.json", '"binding": 10', '"binding": 11')
    status, document = checked(run, "p")
    assert (status, set(codes(document))) == (1, {("deferred", "not-in-layout")})
    os.remove("p/layouts/deferred.json")
    status, document = checked(run, "p")
    assert status == 2
    assert document["pipelines"][0]["error"].startswith("p/layouts/deferred.json:1:1: error: can")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("version = 2", "1:1: error: the file has version 2"),
        ("version = 1", "1:1: error: there must be at least one [[pipeline]]"),
        ("version = 1\nclang = 'x'", "2:1: error: unknown key 'clang'"),
        ("version = 1\nflags = '--clang x'", "2:1: error: --clang: a project file cannot name a"),
        ("version = 1\nflags = 'a.hlsl'", "2:1: error: 'a.hlsl' is not a flag"),
        ("version = 1\nignore = [\n'nope']", "3:1: error: 'nope' is not a code"),
        ("version = 1\nignore = ['stage-alias:']", "2:1: error: 'stage-alias:' names no resource"),
        (PIPELINE, "2:1: error: 'stages' is missing"),
        (PIPELINE + "stages = []", "4:1: error: 'stages' must name at least one shader"),
        (PIPELINE + "stages = [1]", "4:1: error: each of 'stages' must be text"),
        (PIPELINE + "stages = [\n'a',\n'b --dxc=x']", "6:1: error: --dxc: a project file cannot"),
        (PIPELINE + "stages = ['a -Fo out']", "4:1: error: -Fo: a project file cannot name an out"),
        (PIPELINE + "stages = ['a -o out']", "4:1: error: in 'a -o out': unrecognized arguments"),
        (PIPELINE + "stages = ['a --cla x']", "4:1: error: in 'a --cla x': unrecognized argum"),
        (PIPELINE + "stages = ['a b']", "4:1: error: a stage is one file and its flags"),
        (PIPELINE + "stages = ['\"a']", "4:1: error: in '\"a': No closing quotation"),
        (PIPELINE + "stages = ['a -E x -E y']", "4:1: error: in 'a -E x -E y': give -E, -T and"),
        (PIPELINE + "stages = ['a -fvk-t-shift x 0']", "4:1: error: -fvk-t-shift: it takes SHIFT"),
        (PIPELINE + "stages = ['a']\n[[pipeline]]\nname = 'a'", "6:1: error: another pipeline is"),
    ],
)
def test_a_malformed_project_file_gets_its_line_and_cause(run, text, error):
    write({"bindscope.toml": text})
    status, out, err = run("check", ".")
    assert (status, out) == (2, "")
    assert err.startswith(f"bindscope.toml:{error}")


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ("check p p/lighting.hlsl", "give it alone"),
        ("check p --bind A=0:1", "--bind: this flag applies to one pipeline"),
        ("emit p", "for one pipeline; choose with --pipeline among deferred and unshadowed"),
        ("emit p --pipeline x", "no pipeline is named 'x'; choose with --pipeline among deferred"),
        ("emit p/deferred.vert --pipeline x", "--pipeline: this flag needs a folder"),
        ("graph p", "takes no folder, project or lesson; name the files of one pipeline"),
        ("steps p/bindscope.toml", "takes no folder, project or lesson"),
        ("layout p --step 0", "--step: this flag applies to one pipeline"),
        ("diff p p/lighting.hlsl", "a project is compared with another, or with a lock file"),
        ("diff p/deferred.vert a b", "several stages are compared with a lock file"),
    ],
)
def test_wrong_calls(run, frozen, words, error):
    status, out, err = run(*words.split())
    assert (status, out, error in err) == (2, "", True)


def test_diff_tells_the_pipelines_of_one_file_apart(run, frozen):
    shutil.copytree("p", "q")
    replace("q/lighting.hlsl", "register(t0)", "register(AT)")
    replace(
        "q/lighting.hlsl",
        "Buffer<",
        "#if SHADOWS\n#define AT t1\n#else\n#define AT t0\n#endif\nBuffer<",
    )
    for old in ("p", "p/bindings.lock"):
        status, out, _ = run("diff", old, "q", "--json")
        moves = [
            (change["pipeline"], change["file"], change["old"], change["new"])
            for change in json.loads(out)["changes"]
        ]
        assert (status, moves) == (1, [("deferred", "q/lighting.hlsl", "0:10", "0:11")])


def test_diff_shows_what_came_and_went_but_not_what_was_not_read(run):
    write({"s/a.vs.hlsl": VERTEX, "s/b.vs.hlsl": VERTEX, "s/c.hlsl": COMPUTE})
    write({"lock": run("layout", "s", "-spirv", "--json")[1], "s/c.hlsl": "("})
    os.rename("s/b.vs.hlsl", "s/d.vs.hlsl")
    status, out, _ = run("diff", "lock", "s", "-spirv")
    assert status == 2
    assert [line for line in out.splitlines() if " · " in line] == [
        "d · s/d.vs.hlsl · added",
        "b · s/b.vs.hlsl · removed",
        "2 changes in 3 shaders · 1 file not read, and so not compared",
    ]


def test_diff_of_a_project_between_two_compilers(run):
    write({"s/a.vs.hlsl": "Buffer<float> Idle;\n" + VERTEX.replace(" : register(t0)", "")})
    sides = "--compiler", "dxc", "--compiler", "clang"
    status, out, _ = run("diff", "s", "s", "-spirv", "--outline", *sides)
    assert (status, "A moved from 0:1 to 0:0" in out) == (1, True)


def test_a_lock_file_against_several_stages(run):
    write({"a.vert": VERTEX, "a.frag": PIXEL, "b.frag": PIXEL})
    write({"lock": run("layout", "a.vert", "a.frag", "-spirv", "--json")[1]})
    assert run("diff", "lock", "a.frag", "a.vert", "-spirv")[:2] == (0, "no changes in 2 shaders\n")
    replace("a.frag", "t0", "t2")
    status, out, _ = run("diff", "lock", "a.vert", "a.frag", "-spirv")
    assert (status, out.startswith("a.frag\n→ moved   A moved from 0:0 to 0:2")) == (1, True)
    status, _, err = run("diff", "lock", "a.vert", "b.frag", "-spirv")
    assert (status, "none is clearly b.frag" in err) == (2, True)


def test_only_a_terminal_gets_a_progress_bar_and_no_screen_is_loaded():
    write({"s/[bold]a.hlsl": COMPUTE})
    code = "import sys; from bindscope.app.cli import main; main(['check', 's', '-spirv'])"
    command = [sys.executable, "-c", f"{code}; assert 'textual' not in sys.modules"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    ours, theirs = pytest.importorskip("pty", reason="needs a pseudo-terminal").openpty()
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, check=True, env=environment)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert ("0/1" in shown, "[bold]a" in shown) == (True, True)


def test_checking_a_project_does_not_import_the_slow_modules_for_files():
    listing = f"exclude = ['wip']\n{PIPELINE}stages = ['a.hlsl -spirv']"
    write({"bindscope.toml": listing, "a.hlsl": COMPUTE, "wip/b.hlsl": COMPUTE})
    code = """import sys
before = set(sys.modules)
from bindscope.app.cli import main
main(["check", "."])
sys.exit(str({"pathlib", "shutil"} & (set(sys.modules) - before)))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr == "set()\n"
