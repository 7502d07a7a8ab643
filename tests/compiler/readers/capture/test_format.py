"""The container and the decoder: compression, damage, limits, and memory."""

import io
import json
import random
import subprocess
import sys
import tracemalloc
import zlib

import gfxr
import pytest
import zstandard
from gfxr import COMPUTE, NULL, STORAGE, Scene, Writer, everything, u32, u64

from bindscope import InputError
from bindscope.compiler.readers.capture import bind_point, blocks, limits
from bindscope.compiler.readers.capture import replay as replay_module
from bindscope.compiler.readers.capture.replay import replay

from fuzz.targets import exercise_capture


def replayed(data):
    return replay(io.BytesIO(data), "app.gfxr")


def refusal(data):
    with pytest.raises(InputError) as raised:
        replayed(data)
    return raised.value.message


def findings(run, path):
    _, out, _ = run("check", path, "--format", "json")
    return [(finding["code"], finding["message"]) for finding in json.loads(out)["findings"]]


@pytest.mark.parametrize("compression", [1, 2, 3], ids=["lz4", "zlib", "zstandard"])
def test_every_compression_gives_the_same_findings(run, tmp_path, compression):
    plain = findings(run, everything().save(tmp_path / "a.gfxr"))
    assert "bound-set-mismatch" in dict(plain)
    assert findings(run, everything(compression).save(tmp_path / "a.gfxr")) == plain


def test_a_file_that_is_cut_anywhere_is_read_to_its_last_whole_block():
    scene = Scene(1)
    ends = {len(scene.data): scene.number}
    for write in (scene.bind_both, scene.dispatch, scene.end):
        write()
        ends[len(scene.data)] = scene.number
    for length in range(min(ends), max(ends) + 1):
        capture = replayed(scene.data[:length])
        assert capture.is_cut_short == (length not in ends)
        assert capture.last_call == ends[max(end for end in ends if end <= length)]
        assert [pipeline.name for pipeline in capture.pipelines] == ["lit"]


def test_a_file_that_is_cut_short_has_a_note_and_never_no_findings(run, tmp_path):
    scene = Scene()
    del scene.data[-3:]
    path = scene.save(tmp_path / "a.gfxr")
    status, out, _ = run("check", path)
    assert (status, "no findings" in out) == (0, False)
    assert f"the file was cut short, so nothing after block {scene.number - 1} is checked" in out
    assert "the file was cut short" in run("layout", path)[2]


def test_strict_fails_a_cut_capture_only_if_no_pipeline_comes_before_the_cut(run, tmp_path):
    early, late = Writer(), Scene()
    early.set_layout((0, STORAGE, 1, COMPUTE))
    del early.data[-3:], late.data[-3:]
    path = early.save(tmp_path / "early.gfxr")
    assert [code for code, _ in findings(run, path)] == ["nothing-checked", "not-checked"]
    assert (run("check", path)[0], run("check", "--strict", path)[0]) == (0, 1)
    assert run("check", "--strict", late.save(tmp_path / "late.gfxr"))[0] == 0


def test_calls_and_skipped_blocks_may_be_larger_than_a_chunk():
    scene = Scene()
    scene.block(3, u32(0x10002) + bytes(3 << 20))
    large = scene.module(scene.code + bytes(2 << 20), "large")
    scene.bind_both()
    scene.dispatch()
    capture = replayed(scene.data)
    assert [(module.handle, len(module.code)) for module in capture.untaken_modules][-1] == (
        large,
        len(scene.code) + (2 << 20),
    )
    assert [draw.call.number for draw in capture.pipelines[0].draws.values()] == [scene.number]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "it is empty"),
        (b"RDOC" + bytes(40), "it does not start with GFXR"),
        (b"GFXR\0\0", "cut short inside its header"),
        (b"GFXR" + u32(1, 0, 0), "format version 1.0"),
        (b"GFXR" + u32(0, 0, 0xFFFFFFFF), "claims 4,294,967,295 options"),
        (b"GFXR" + u32(0, 0, 1, 1, 9), "compression, number 9, is not known"),
        (Writer().data + u64(1 << 62) + u32(3, 0), "block 1 of the capture is damaged"),
        (Writer().data + u64(1 << 30) + u32(4, 0x1103B), "the limit is 64 MiB"),
        (Writer().data + u64(0) + u32(4, 0, 0), "no such block is so small"),
        (
            Writer().data + u64(24) + u32(4 | 1 << 31, 0x1103B) + u64(1, 4) + u32(0),
            "cannot be read",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_the_cause(data, words):
    assert words in refusal(data)


@pytest.mark.parametrize(("block_type", "family"), [(4, 3), (4, 2), (6, 3)])
def test_direct3d_is_refused_by_name(block_type, family):
    block = u64(20) + u32(block_type, family << 16 | 0x1000) + bytes(16)
    assert "this is a capture of Direct3D 12" in refusal(b"GFXR" + u32(0, 0, 0) + block)


@pytest.mark.parametrize("claimed", [100, 1 << 40])
@pytest.mark.parametrize("compression", [1, 2, 3])
def test_a_bomb_is_refused_without_being_inflated(compression, claimed):
    writer = Writer(compression)
    bomb = gfxr.PACKERS[compression](bytes(16 << 20))
    writer.block(4 | 1 << 31, u32(0x1103B) + u64(1, claimed) + bomb)
    tracemalloc.start()
    message = refusal(writer.data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "block 1 of the capture is damaged" in message
    assert peak < 8 << 20


@pytest.mark.parametrize(("compression", "pack"), [(2, zlib.compress), (3, zstandard.compress)])
def test_many_honest_bombs_are_refused_too(compression, pack, monkeypatch):
    monkeypatch.setattr(limits, "CALL_BYTES", 2 << 20)
    writer, size = Writer(compression), 1 << 20
    bomb = pack(bytes(size))
    for _ in range(20):
        writer.block(4 | 1 << 31, u32(0x1106E) + u64(1, size) + bomb)
    assert "inflate to over 64 times the file's size" in refusal(writer.data)


def test_a_false_length_of_an_array_is_an_error():
    writer = Writer()
    info = gfxr.structure(32, u32(0, 1) + gfxr.array([u32(0, STORAGE, 1, COMPUTE) + NULL], 1 << 40))
    writer.call(0x1048, u64(1) + gfxr.pointer(info))
    assert "an array claims 1,099,511,627,776 elements" in refusal(writer.data)


def test_an_array_past_the_limit_is_an_error():
    writer = Writer(2)
    writer.set_layout((0, gfxr.SAMPLER, 1, COMPUTE, *[5] * (limits.CALL_VALUES + 1)))
    assert "pass the limit of 200,000 elements" in refusal(writer.data)


def test_a_call_that_cannot_be_decoded_is_named_and_so_is_what_depends_on_it(run, tmp_path):
    writer = Writer()
    unknown = writer.set_layout((0, STORAGE, 1, COMPUTE), chained=[(1999999999, u32(1))])
    writer.layout(unknown)
    status, out, _ = run("check", writer.save(tmp_path / "a.gfxr"))
    said = " ".join(out.split())
    assert (
        "vkCreateDescriptorSetLayout is not checked, because its pNext chain has an unknown structure, of sType 1999999999"
        in said
    )
    assert "vkCreatePipelineLayout is not checked, because it uses an object" in said
    assert (status, out.splitlines()[-1]) == (0, "1 warning · 2 notes")


@pytest.mark.parametrize("id", [0x1067, 0x1FFF], ids=["a damaged bind", "a newer call"])
def test_after_a_call_that_is_not_understood_a_draw_is_no_false_alarm(run, tmp_path, id):
    scene = Scene()
    scene.call(id, u64(gfxr.BUFFER))
    scene.dispatch()
    scene.dispatch()
    codes, messages = zip(*findings(run, scene.save(tmp_path / "a.gfxr")), strict=True)
    assert codes == ("not-checked", "not-checked")
    assert messages[1].startswith("vkCmdDispatch is not checked")
    assert "the first of 2 such calls" in messages[1]


def test_an_asset_file_is_named_and_not_opened():
    scene = Scene()
    scene.block(3, u32(0x10022) + u64(1) + b"other.gfxa")
    assert "asset file" in replayed(scene.data).gaps[0].problem


def test_memory_does_not_grow_with_draws_in_one_command_buffer_or_with_sets_of_past_frames(
    monkeypatch,
):
    monkeypatch.setattr(blocks, "_CHUNK", 4096)
    monkeypatch.setattr(blocks, "_RECENT_CALLS", 64)
    monkeypatch.setattr(bind_point, "_LONGEST_LOG", 64)
    monkeypatch.setattr(replay_module, "_REMEMBERED_CALLS", 64)

    def peak(frames):
        scene = Scene(compression=1)
        scene.bind_both()
        for frame in range(frames):
            scene.bind(scene.main, 1, scene.set(scene.material), offsets=[frame])
            scene.dispatch()
            scene.reset_pool()
        stream = io.BytesIO(scene.data)
        tracemalloc.start()
        capture = replay(stream, "a")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert [draw.count for draw in capture.pipelines[0].draws.values()] == [frames]
        return most

    assert peak(1500) < 1.3 * peak(300)


def test_the_libraries_for_compression_are_imported_only_for_a_capture():
    code = "import sys; from bindscope.app.cli import main; main(['check', 'sample:sets']); sys.exit(any(name in sys.modules for name in ('lz4', 'zstandard', 'bindscope.compiler.model.capture')))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_mutated_captures_give_a_result_or_our_error():
    rng, refused = random.Random(0), 0
    seeds = [everything().data, everything(1).data]
    for _ in range(150):
        data = bytearray(rng.choice([seeds[0], *seeds]))
        for _ in range(rng.randint(1, 4)):
            position = rng.randrange(len(data))
            data[position] = rng.choice([0, 1, 255, data[position] ^ 1, rng.randrange(256)])
        refused += isinstance(exercise_capture(bytes(data)), InputError)
    assert 0 < refused < 120
