"""The optional step of building a wheel that compiles irsight with mypyc."""

import shutil
from collections.abc import Iterable
from contextlib import chdir
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from mypyc.build import mypycify
from setuptools import setup

PACKAGES: Final = ("optimizer/irsight", "server/irsight_server")
COMPILED: Final = (
    "irsight/**/*.py",
    # A check spends a tenth of its time on placing and wording its findings.
    "irsight_server/cli/checking.py",
    "irsight_server/cli/text_output.py",
)
EXCEPTED: Final = (
    # mypyc fails on its tables of lambdas, and only `irsight run` needs it.
    "irsight/interpreter/*.py",
    # A compiled exception with a property crashes the process.
    "irsight/formats/refusals.py",
    "irsight/formats/llvm/unreadable.py",
    # The types that lark gives its errors are not those that they have.
    "irsight/formats/grammar.py",
)
BUILT: Final = (f"irsight*{EXTENSION_SUFFIXES[0]}", f"irsight*/**/*{EXTENSION_SUFFIXES[0]}")


class Mypyc(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # What is compiled would hide every edit.
        # A copy is compiled for the same reason.
        self._scratch = TemporaryDirectory()
        folder = Path(self._scratch.name)
        for package in map(Path, PACKAGES):
            shutil.copytree(self.root / package, folder / package.name)
        with chdir(folder):
            # One C file for all would run no faster, and take twice as long to compile.
            modules: list[Any] = mypycify(
                sorted(_matching(COMPILED) - _matching(EXCEPTED)),
                opt_level="2",
                debug_level="0",
                multi_file=True,
                group_name="irsight_compiled",
            )
            setup(script_args=["--quiet", "build_ext", "--inplace"], ext_modules=modules)
            for made in _matching(BUILT):
                build_data["force_include"][str(folder / made)] = made
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._scratch.cleanup()


def _matching(patterns: Iterable[str]) -> set[str]:
    return {path.as_posix() for pattern in patterns for path in Path().glob(pattern)}
