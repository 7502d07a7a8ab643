"""LLVM bitcode, which llvmlite turns into text."""

import os
import shlex

from ...errors import InputError
from ...model.options import Options
from ...tools.process import Failed, ask_llvm
from ..file import InputFile, Progress
from .program import IrProgram
from .read import read_ir_text


def read_bitcode(file: InputFile, options: Options, progress: Progress) -> IrProgram:
    try:
        answer = ask_llvm("disassemble", file.data.hex())
    except Failed as failure:
        answer = {"unreadable": f"it {failure}"}
    if "text" in answer:
        return read_ir_text(answer["text"], file.name, options, progress)
    command = shlex.join(["llvm-dis", file.name, "-o", os.path.splitext(file.name)[0] + ".ll"])
    raise InputError(
        file.name,
        f"LLVM 22 cannot read this bitcode ({answer['unreadable']}). If it is newer, make text with"
        f" the LLVM that wrote it: `{command}`, or compile with -S -emit-llvm",
    )
