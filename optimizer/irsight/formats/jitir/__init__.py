"""JIT IR, irsight's own language."""

from typing import Final

from .format import JitIr

FORMAT: Final = JitIr()
