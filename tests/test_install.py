"""The wheel: it holds every source file, nothing else, and runs away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = ["__init__.py", "py.typed", "app", "compiler", "samples", "themes"]


def test_a_wheel_built_from_the_sdist(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path], cwd=ROOT, check=True
    )
    files = [ROOT / name for name in SHIPPED[:2]] + [
        path for name in SHIPPED[2:] for path in (ROOT / name).rglob("*")
    ]
    sources = {
        f"bindscope/{path.relative_to(ROOT)}"
        for path in files
        if path.is_file() and path.suffix != ".pyc"
    }
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == sources
        wheel.extractall(tmp_path / "site")
    code = "import bindscope.app.cli as cli; print(cli.__file__); cli.main(['export', 'sample:counters', '-o', 'a.html'])"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    used = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert used.startswith(str(tmp_path))
    assert "Survivors.counter" in (tmp_path / "a.html").read_text()
