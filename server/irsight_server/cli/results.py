"""What checking a file gives, as plain data that a worker can send back."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from irsight.engine.report import Fault
from irsight.rules.rule import Level


class Place(NamedTuple):
    """Counted from 1, in characters; the end is just past the last one."""

    line: int
    column: int
    end_line: int
    end_column: int
    source: str
    """The text of `line`."""


class Verdict(NamedTuple):
    """What findings are counted by."""

    rule: str
    level: Level
    fixable: bool
    """`--fix` can apply it, if need be with `--select`."""
    is_due: bool
    """`--fix` would apply it, with the options of this run."""


class Message(NamedTuple):
    file: str
    verdict: Verdict
    text: str
    place: Place
    related: tuple[tuple[Place, str], ...]
    advice: str | None
    """What its fix would do."""


type Render = Callable[[Message], str]
type Tallies = Mapping[Verdict, int]


class Output(NamedTuple):
    """A way to print findings. Each is rendered by the process that found it."""

    render: Render
    assemble: Callable[[list[str], Sequence[Fault]], str] = lambda rendered, _: "".join(rendered)


class Change(NamedTuple):
    old: bytes
    new: bytes


class Checked(NamedTuple):
    name: str
    rendered: Sequence[str] = ()
    tallies: Tallies = {}  # noqa: RUF012 - a field, which nothing changes.
    change: Change | None = None
    failures: Sequence[Fault] = ()
    skipped: str | None = None
    """Why it was not looked at."""
