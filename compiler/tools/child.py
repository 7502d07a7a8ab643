"""The only code that imports llvmlite. It runs as a process of its own, since LLVM may abort.

Standard input is a JSON list of a task's name and its arguments; standard output is the answer.
"""

import json
import re
import sys
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm

from ..ir.module import Module
from ..model.triple import SPIRV_LIBRARY
from .copy import Copy

Answer = dict[str, str]


def _parse(text: str) -> Any:
    # A second parse in one context would rename every struct, and the intrinsics with them.
    return llvm.parse_assembly(text, llvm.create_context())


def _machine() -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    triple = SPIRV_LIBRARY.text.replace("library", "compute")
    return llvm.Target.from_triple(triple).create_target_machine(opt=0, codemodel="default")


def _complaint(error: RuntimeError) -> str:
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    located = re.search(r"<string>:(\d+):\d+: error: (.*)", str(error))
    return f"line {located[1]}: {located[2]}" if located else " ".join(lines[:2])[:240]


def verify(*texts: str) -> list[Answer]:
    """Return an answer for each module: empty if it is valid, and otherwise the complaint."""
    answers: list[Answer] = []
    for text in texts:
        fault = "unreadable"
        try:
            module = _parse(Copy(Module(text, "")).text)
            fault = "invalid"
            module.verify()
            answers.append({})
        except RuntimeError as error:
            answers.append({fault: _complaint(error)})
    return answers


def reprint(text: str) -> Answer:
    """Return the module as LLVM prints it, which shows how LLVM has read it."""
    copy = Copy(Module(text, ""))
    return {"text": copy.restore(str(_parse(copy.text)))}


def crosscheck(as_read: str, legalized: str) -> list[Answer]:
    """Verify both modules, and reprint the first if it is valid."""
    answers = verify(as_read, legalized)
    return [*answers, {} if answers[0] else reprint(as_read)]


def bind(skeleton: str) -> Answer:
    """Run LLVM's binding pass, which emitting code does in place, and return the module."""
    module = _parse(skeleton)
    _machine().emit_assembly(module)
    return {"text": str(module)}


def optimize(text: str) -> Answer:
    """Run LLVM's O1 pipeline on a module."""
    copy = Copy(Module(text, ""), optimizable=True)
    try:
        module = _parse(copy.text)
        module.verify()
    except RuntimeError as error:
        return {"unreadable": _complaint(error)}
    builder = llvm.create_pass_builder(_machine(), llvm.create_pipeline_tuning_options(1))
    builder.getModulePassManager().run(module, builder)
    return {"text": copy.restore(str(module))}


def disassemble(bitcode: str) -> Answer:
    """Turn bitcode, which is given in hexadecimal, into text."""
    try:
        return {"text": str(llvm.parse_bitcode(bytes.fromhex(bitcode), llvm.create_context()))}
    except RuntimeError as error:
        return {"unreadable": _complaint(error)}


TASKS: dict[str, Callable[..., object]] = {
    task.__name__: task for task in (verify, crosscheck, bind, optimize, disassemble)
}

if __name__ == "__main__":
    name, *arguments = json.load(sys.stdin)
    json.dump(TASKS[name](*arguments), sys.stdout)
