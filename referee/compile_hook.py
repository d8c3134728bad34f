"""The optional build step that compiles the referee's hot modules with mypyc."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Final

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig

# These may define no msgspec Struct, which mypyc cannot compile.
HOT_MODULES: Final = (
    "chinchon_protocol/bags.py",
    "chinchon_protocol/melds.py",
    "chinchon_protocol/solver.py",
    "chinchon_referee/bots/process_seat.py",
    "chinchon_referee/bots/seat.py",
    "chinchon_referee/game/match.py",
    "chinchon_referee/game/round.py",
    "chinchon_referee/game/showdown.py",
    "chinchon_referee/match/runner.py",
)
# The shared library goes inside a package, where a sandboxed bot may read it.
_SETUP: Final = f"""
from setuptools import setup
from mypyc.build import mypycify
words = ["--follow-imports=silent", "--ignore-missing-imports", *{HOT_MODULES}]
setup(packages=[], ext_modules=mypycify(words, group_name="chinchon_protocol.hot"))
"""


class CompileHook(BuildHookInterface[WheelBuilderConfig]):
    """Works on a copy, as a compiled module left in the checkout would hide edits to its source."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise ValueError("the compiled build cannot be editable: install it without -e")
        self._copy = tempfile.TemporaryDirectory()
        copy = Path(self._copy.name)
        for package in self.build_config.packages:
            shutil.copytree(Path(self.root, package), copy / Path(package).name)
        subprocess.run(
            [sys.executable, "-c", _SETUP, "build_ext", "--inplace"], cwd=copy, check=True
        )
        for library in copy.glob("chinchon_*/**/*.so"):
            build_data["force_include"][str(library)] = str(library.relative_to(copy))
        build_data.update(infer_tag=True, pure_python=False)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._copy.cleanup()
