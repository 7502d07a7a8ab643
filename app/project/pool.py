"""Checks plans in several processes. A worker sends back findings, and keeps no trace.

A trace is too large to send, so this process reads a pipeline again if a fix must be tried on it.
"""

import copyreg
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from multiprocessing.synchronize import Event

from ...compiler.compilers.table import COMPILERS
from ...compiler.errors import FlagError, InputError
from ...compiler.fixes.footprint import detach, footprint_of
from ...compiler.model.compiler import Compiler
from ...compiler.pipeline import Pipeline
from ..garbage import collect_rarely
from .loaded import LoadedPipeline, no_stages
from .plan import Plan
from .read import load_plans, read_plan, with_layout

_BATCHES_PER_JOB = 3
"""A batch is as large as if the plans that are left were cut into this many for each worker."""
_LARGEST_BATCH = 64

_stop: Event | None = None
"""In a worker, this is set when the results are no longer wanted."""


def _compiler_named(name: str) -> Compiler:
    return COMPILERS[name]


# The record of a compiler is compared by identity, so it travels by name.
copyreg.pickle(Compiler, lambda compiler: (_compiler_named, (compiler.name,)))


def check_in_pool(plans: Sequence[Plan], jobs: int) -> Generator[list[LoadedPipeline], None, None]:
    """Yield what `load_plans` would, in the same order. Closing the generator ends the workers."""
    stop = multiprocessing.Event()
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(stop,))
    try:
        for results in pool.map(_check_batch, _batches(plans, jobs)):
            yield from ([_attached(loaded) for loaded in pipelines] for pipelines in results)
    except BrokenProcessPool:
        raise FlagError("--jobs", "a worker was killed, perhaps for memory; try fewer") from None
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _batches(plans: Sequence[Plan], jobs: int) -> Iterator[Sequence[Plan]]:
    """Cut the plans into ever smaller batches.

    In a large batch, neighbours share their reading. Small ones let the workers finish together.
    """
    start = 0
    while left := len(plans) - start:
        size = min(max(left // (jobs * _BATCHES_PER_JOB), 1), _LARGEST_BATCH)
        yield plans[start : start + size]
        start += size


def _start_worker(stop: Event) -> None:
    """Set up a worker process.

    The worker ignores Ctrl+C, so that the main process can let it finish its shader and clean up.
    """
    global _stop
    _stop = stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    collect_rarely()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Wait for the main process to end, and then end this worker, which would otherwise hang."""
    parent = multiprocessing.parent_process()
    assert parent, "only a worker calls this"
    parent.join()
    os._exit(1)


def _check_batch(plans: Sequence[Plan]) -> list[list[LoadedPipeline]]:
    wanted = (plan for plan in plans if not (_stop and _stop.is_set()))
    return [list(map(_detached, pipelines)) for pipelines in load_plans(wanted, checks=True)]


def _detached(loaded: LoadedPipeline) -> LoadedPipeline:
    """Replace what cannot be sent to the main process with a footprint for finding fixes."""
    return loaded._replace(
        get_pipeline=no_stages,
        findings=list(map(detach, loaded.findings)),
        ignored=list(map(detach, loaded.ignored)),
        footprint=footprint_of(loaded.pipeline, loaded.findings, is_portable=True),
    )


def _attached(loaded: LoadedPipeline) -> LoadedPipeline:
    """Let a worker's result read its pipeline again, when that is first asked for."""
    return loaded._replace(get_pipeline=cache(partial(_read_again, loaded)))


def _read_again(loaded: LoadedPipeline) -> Pipeline:
    again = with_layout(read_plan(loaded.plan))
    if again.stages != loaded.stages:
        raise InputError(loaded.files[0], "the file changed while it was being checked")
    return again.pipeline
