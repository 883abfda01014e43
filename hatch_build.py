"""The optional step of building a wheel that compiles the library with mypyc."""

import shutil
from contextlib import chdir
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from mypyc.build import mypycify
from setuptools import setup

INTERPRETED: Final = (
    # mypyc fails on its tables of lambdas, and only `irsight run` needs it.
    "interpreter/*.py",
    # A compiled exception with a property crashes the process.
    "formats/refusals.py",
    "formats/llvm/unreadable.py",
    # The types that lark gives its errors are not those that they have.
    "formats/grammar.py",
)


class Mypyc(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # What is compiled would hide every edit.
        # A copy is compiled for the same reason.
        self._scratch = TemporaryDirectory()
        folder = Path(self._scratch.name)
        library = shutil.copytree(Path(self.root, "optimizer", "irsight"), folder / "irsight")
        sources = {*library.rglob("*.py")}.difference(*map(library.glob, INTERPRETED))
        with chdir(folder):
            # One C file for all would run no faster, and take three times as long to compile.
            modules: list[Any] = mypycify(
                sorted(str(path.relative_to(folder)) for path in sources),
                opt_level="2",
                debug_level="0",
                multi_file=True,
                group_name="irsight_compiled",
            )
            setup(script_args=["--quiet", "build_ext", "--inplace"], ext_modules=modules)
        extension = f"*{EXTENSION_SUFFIXES[0]}"
        for made in (*folder.glob(extension), *library.rglob(extension)):
            build_data["force_include"][str(made)] = made.relative_to(folder).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._scratch.cleanup()
