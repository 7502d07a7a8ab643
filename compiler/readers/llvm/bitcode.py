"""LLVM bitcode, which llvmlite turns into text."""

import os

from ...errors import InputError
from ...model.options import Options
from ...shell import command_line
from ...tools.process import Failed, NoLlvm, ask_llvm
from ..file import InputFile, Progress
from .program import IrProgram
from .read import read_ir_text


def read_bitcode(file: InputFile, options: Options, progress: Progress) -> IrProgram:
    command = command_line(["llvm-dis", file.name, "-o", os.path.splitext(file.name)[0] + ".ll"])
    try:
        answer = ask_llvm("disassemble", file.data.hex())
    except NoLlvm as failure:
        problem = f"this is bitcode, and LLVM 22 {failure}. Make text of it: `{command}`"
        raise InputError(file.name, problem) from None
    except Failed as failure:
        answer = {"unreadable": f"it {failure}"}
    if "text" in answer:
        return read_ir_text(answer["text"], file.name, options, progress)
    raise InputError(
        file.name,
        f"LLVM 22 cannot read this bitcode ({answer['unreadable']}). If it is newer, make text with"
        f" the LLVM that wrote it: `{command}`, or compile with -S -emit-llvm",
    )
