"""The one place that says which release this is. Package metadata is too slow to read at start."""

from typing import Final

VERSION: Final = "0.1.0"
