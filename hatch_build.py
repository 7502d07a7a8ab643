"""This build hook makes `pip install -e .` write a module that stands in for the checkout.

The checkout is the package, whatever its folder is called. A symbolic link would also work, but
Windows lets few users make links.
"""

import compileall
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

STAND_IN = """\
import os
import sys
from importlib.util import module_from_spec, spec_from_file_location

checkout = os.path.abspath(os.path.join(__file__, "..", "..", ".."))
spec = spec_from_file_location(__name__, os.path.join(checkout, "__init__.py"))
sys.modules[__name__] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
"""


class StandIn(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            return
        folder = Path(self.root, "build", "editable")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "bindscope.py").write_bytes(STAND_IN.encode())
        for name in self.build_config.target_config["only-include"]:
            compileall.compile_dir(Path(self.root, name), quiet=2)  # As pip does for a wheel.
