"""Finds the place in a GLSL or Slang shader's files where each change is to be written."""

import os
import re
from collections.abc import Callable, Iterator

from ...model.change import Bind, Change, MarkNonUniform
from ...model.declaration import Declaration
from ...model.language import GLSL
from ...model.span import Span
from ...readers.spirv.debug.text import CompiledSourceText, GlobalName, Range
from ...trace import Trace
from .edits import FileBytes, Unpatchable
from .shader import SourceChange

_EXTENSION = "GL_EXT_nonuniform_qualifier"
_HAS_EXTENSION = re.compile(rf"(?m)^[ \t]*#[ \t]*extension[ \t]+{_EXTENSION}\s*:\s*(?!disable)\w")
_VERSION_LINE = re.compile(r"(?m)^[ \t]*#[ \t]*version\b.*\n")
_VK_BINDING = re.compile(r"\bvk(?:::|_)binding\s*\(")

_Replacement = tuple[Range, str]


class CompiledSource:
    """The source of a shader that its own compiler has read. Nothing but its text is known."""

    def __init__(self, trace: Trace, read: Callable[[str], FileBytes]):
        """`read` gives the bytes of a file, by the file's real path."""
        self._trace, self._program, self._read = trace, trace.program, read

    def locate(self, change: Change) -> list[SourceChange]:
        """Return what must be written to make a change. Raises `Unpatchable`."""
        if isinstance(change, Bind):
            return self._bind(change)
        if isinstance(change, MarkNonUniform):
            return self._mark(change)
        raise Unpatchable(f"only bindings and marks are written in {self._program.language.name}")

    def _text_of(self, file: str) -> CompiledSourceText:
        if file not in self._program.inputs or not os.path.isfile(file):
            raise Unpatchable(f"{file} is not a file of {self._program.language.name}")
        text = CompiledSourceText(
            file, self._read(os.path.realpath(file)).data.decode(errors="replace")
        )
        if text.text.rstrip() != self._program.sources.get(file, "").rstrip():
            raise Unpatchable(f"{file} has changed since it was read")
        return text

    def _change(self, text: CompiledSourceText, range: Range, replacement: str) -> SourceChange:
        path = os.path.realpath(text.name)
        file = self._read(path)
        if b"\r\n" in file.data:
            replacement = replacement.replace("\n", "\r\n")
        return SourceChange(path, file.range_of(text.span(range)), replacement)

    def _bind(self, change: Bind) -> list[SourceChange]:
        declaration = self._program.declarations[change.resource]
        span, label = declaration.span, declaration.label
        if span is None or not span.column or declaration.is_counter or declaration.heap:
            raise Unpatchable(f"the source shows no plain declaration of {label}")
        text = self._text_of(span.file)
        declared = _declared_at(text, span)
        if span.quote != label or "ParameterBlock" in text.code_in(declared.statement):
            raise Unpatchable(f"{label} is placed with all of {span.quote}")
        if text.declares_several(declared.statement):
            raise Unpatchable(f"the declaration of {label} is shared with others")
        if self._program.language == GLSL:
            edits = _layout(text, declared, declaration, change)
        else:
            edits = _attribute(text, declared, change)
        return [self._change(text, *edit) for edit in edits]

    def _mark(self, change: MarkNonUniform) -> list[SourceChange]:
        graph = self._program.dataflow
        handle = graph.node(change.handle) if graph else None
        span = change.index or (handle.index.subscript if handle and handle.index else None)
        if span is None:
            raise Unpatchable("the index cannot be told from others, or a macro writes it")
        text = self._text_of(span.file)
        start, end = text.range_of(span)
        return [
            self._change(text, Range(start, start), f"{self._program.language.mark}("),
            self._change(text, Range(end, end), ")"),
            *(self._extension(text) if self._program.language == GLSL else ()),
        ]

    def _extension(self, marked: CompiledSourceText) -> Iterator[SourceChange]:
        """Enable the extension in the marked file, so that a header serves all its includers."""
        if _HAS_EXTENSION.search(marked.without_comments):
            return
        version = _VERSION_LINE.search(marked.without_comments)
        start = version.end() if version else 0
        yield self._change(marked, Range(start, start), f"#extension {_EXTENSION} : require\n")


def _declared_at(text: CompiledSourceText, span: Span) -> GlobalName:
    name = text.range_of(span)
    return next(declared for declared in text.global_names[span.quote] if declared.name == name)


def _layout(
    text: CompiledSourceText, declared: GlobalName, old: Declaration, new: Bind
) -> Iterator[_Replacement]:
    """Rewrite `set` and `binding`, and leave the other qualifiers as they are."""
    body = text.code.find("{", *declared.statement)
    head = Range(declared.statement.start, declared.name.start if body < 0 else body)
    written: dict[str, tuple[Range, Range]] = {}
    for _, inside in text.brackets_after("layout", "(", head):
        for qualifier in text.split(inside):
            if match := re.compile(r"(set|binding)\s*=\s*").match(text.code, *qualifier):
                written[match[1]] = qualifier, Range(match.end(), qualifier.end)
    if "binding" not in written:
        raise _written_by_macro(text, declared)
    if "set" not in written:
        start = written["binding"][0].start
        yield Range(start, start), f"set = {new.set}, "
    for name, was, number in ("set", old.set, new.set), ("binding", old.binding, new.binding):
        if name in written and text.code_in(value := written[name][1]).isdigit():
            yield value, str(number)
        elif name in written and number != was:
            raise _written_by_macro(text, declared)


def _written_by_macro(text: CompiledSourceText, declared: GlobalName) -> Unpatchable:
    """Refuse to put a number in place of a macro or constant, which the application may share."""
    name, line = text.code_in(declared.name), text.line_of(declared.statement.start)
    return Unpatchable(f"a macro or a constant gives the binding of {name} at {text.name}:{line}")


def _attribute(
    text: CompiledSourceText, declared: GlobalName, change: Bind
) -> Iterator[_Replacement]:
    """Rewrite Slang's `vk::binding`, or add the attribute."""
    arguments, start = f"{change.binding}, {change.set}", declared.statement.start
    if match := _VK_BINDING.search(text.code, *declared.statement):
        inside = Range(match.end(), text.closers[match.end() - 1])
        if not re.fullmatch(r"[\d\s,]+", text.code_in(inside)):
            raise _written_by_macro(text, declared)
        yield inside, arguments
    else:
        yield Range(start, start), f"[[vk::binding({arguments})]] "
