"""Build hook: `pip install -e .` lays out the package as links in build/editable.

mypy and import-linter need a folder named bindscope, whatever the checkout is called.
"""

import compileall
import shutil
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LinkPackage(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            return
        package = Path(self.root, "build", "editable", "bindscope")
        shutil.rmtree(package, ignore_errors=True)
        package.mkdir(parents=True)
        for name in self.build_config.target_config["only-include"]:
            source = Path(self.root, name)
            (package / name).symlink_to(source, source.is_dir())
            compileall.compile_dir(source, quiet=2)  # As pip does for a wheel.
