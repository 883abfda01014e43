"""Bril, the Big Red Intermediate Language, in its text form."""

from typing import Final

from .format import Bril

FORMAT: Final = Bril()
