"""`check` writes only the handle calls of an outline, and finds what the whole outline shows."""

from pathlib import Path

import pytest
from hlsl import options, read

import bindscope
from bindscope.compiler.formats.reports import findings_document

SAMPLES = sorted(Path(bindscope.__file__).parent.glob("samples/*/*.hlsl"))


@pytest.mark.parametrize("flags", ["--compiler dxc", "-spirv"])
def test_the_findings_and_their_fixes_are_the_same(flags):
    shorter = findings = 0
    for path in SAMPLES:
        whole, brief = (
            read(path.read_bytes(), options(flags)._replace(needs_ir=needs_ir), str(path))
            for needs_ir in (True, False)
        )
        expected = findings_document(bindscope.check(whole))
        assert findings_document(bindscope.check(brief)) == expected, path.name
        shorter += len(brief.text()) < len(whole.text())
        findings += len(expected["findings"])
    assert shorter > len(SAMPLES) / 2 and findings > 5
