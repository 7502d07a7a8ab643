"""Says what a capture lacks: blocks that were cut off, calls not understood, or a crashed call."""

from collections.abc import Iterator

from ...model.capture.values import Capture, VulkanObject
from ...model.capture.wording import call_span
from ...prose import counted, listed
from ..finding import Finding, Location
from ..members import SHOWN
from .capture import CRASH_GUESS, NOT_CHECKED, NOTHING_CHECKED

UNRECORDED = "The recorder writes a call after it returns, so a call that crashes is not recorded."


def creation_of(file: str, made: VulkanObject, label: str) -> Location:
    """Point at the call that created an object."""
    return Location(call_span(file, made.call.number, made.call_text), label, 0)


def check_capture(capture: Capture) -> list[Finding]:
    """Return the findings that are about the whole capture, and not about one of its pipelines.

    Notes alone would let `--strict` pass. So if they leave no pipeline to check, not even a guessed
    one, a warning comes before them.
    """
    notes = list(_notes(capture))
    has_guess = capture.may_have_crashed and capture.untaken_modules and capture.suspect_layouts
    if not notes or capture.pipelines or has_guess:
        return notes
    warning = Finding(
        NOTHING_CHECKED,
        "no pipeline could be read from the capture, so nothing is checked",
        [],
        notes[0].locations[:1],
        ["The application may have any fault. The notes say what is missing from the capture."],
        advice=["remove the cause that the notes give, and record again"],
    )
    return [warning, *notes]


def _notes(capture: Capture) -> Iterator[Finding]:
    file = capture.file
    if capture.is_cut_short:
        last = call_span(file, max(capture.last_call, 0), "the last whole block")
        yield Finding(
            NOT_CHECKED,
            f"the file was cut short, so nothing after block {capture.last_call:,} is checked",
            [],
            [Location(last, "the file ends inside the next block", 0)],
            ["The run was killed, the disk was full, or the file was not copied whole."],
            advice=["record with `bindscope capture`, which has every call written at once"],
        )
    for call, problem, total in capture.gaps:
        yield Finding(
            NOT_CHECKED,
            f"{call.name} is not checked, because {problem}",
            [],
            [Location(call_span(file, call.number, call.name), "this call is not checked", 0)],
            [f"This is the first of {total:,} such calls." if total > 1 else ""],
            occurrences=total,
        )
    if without_layout := [pipeline for pipeline in capture.pipelines if pipeline.layout is None]:
        yield Finding(
            NOT_CHECKED,
            f"the bindings of {counted(len(without_layout), 'pipeline')} without a layout are not"
            " checked",
            [],
            [
                creation_of(file, pipeline, "it has no layout")
                for pipeline in without_layout[:SHOWN]
            ],
            ["A pipeline that uses descriptor heaps has no layout."],
        )
    if capture.may_have_crashed and (modules := capture.untaken_modules):
        layouts = capture.untaken_layouts
        kinds = [counted(len(modules), "module")]
        if layouts:
            kinds.append(counted(len(layouts), "layout"))
        untaken: list[VulkanObject] = [*layouts[-SHOWN:], *modules[-SHOWN:]]
        yield Finding(
            CRASH_GUESS,
            f"the run stops, perhaps in a crash, with {listed(kinds)} that no pipeline took",
            [],
            [creation_of(file, made, "no pipeline took this") for made in untaken],
            [f"{UNRECORDED} The last of these are checked against each other, as a guess."],
        )
