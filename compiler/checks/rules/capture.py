"""The rules that only a recorded run can break: the sets bound at a draw, and gaps in the record.

The checks are in `bound_sets` and `capture_gaps`, which are imported only for a capture.
"""

from collections.abc import Iterator

from ...pipeline import Pipeline
from ..finding import Finding, Rule, Severity

BOUND_SET_MISMATCH = Rule(
    "bound-set-mismatch",
    Severity.ERROR,
    "At a draw, a bound set or the layout that it was bound with does not suit the pipeline.",
    judges_application=True,
)
SET_NOT_BOUND = Rule(
    "set-not-bound",
    Severity.ERROR,
    "At a draw, a set that the shaders use was never bound, or a later call disturbed it.",
    judges_application=True,
)
CRASH_GUESS = Rule(
    "crash-guess", Severity.NOTE, "The capture ends where a call may have crashed unrecorded."
)
NOT_CHECKED = Rule(
    "not-checked", Severity.NOTE, "Part of a capture is missing or cannot be judged."
)
NOTHING_CHECKED = Rule(
    "nothing-checked", Severity.WARNING, "What could be read of a capture has no pipeline to check."
)
RULES = (BOUND_SET_MISMATCH, SET_NOT_BOUND, CRASH_GUESS, NOT_CHECKED, NOTHING_CHECKED)


def check_bound_sets(pipeline: Pipeline) -> Iterator[Finding]:
    if history := pipeline.calls:
        from .bound_sets import judge_draws

        yield from judge_draws(pipeline, history)
