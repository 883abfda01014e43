"""Make the tree of one statement, by the grammar's tables."""

from collections.abc import Sequence
from functools import partial
from typing import Final

from ..shapes import Bounds, Sample
from .tables import END, tables
from .tokens import DEPTHS, tokens
from .unreadable import UnreadableError

_PUNCTUATION: Final = frozenset({*DEPTHS, ",", "=", "to", "x", "within", "from", "unwind"})


class Node:
    """A rule or a token, without punctuation. It is shared by all statements of one shape."""

    __slots__ = ("_by_kind", "children", "extent", "kind")

    def __init__(self, kind: str, extent: Bounds, children: Sequence[Node] = ()) -> None:
        self.kind = kind
        self.extent = extent
        self.children = children
        self._by_kind: dict[str, list[Node]] = {}
        for child in children:
            self._by_kind.setdefault(child.kind, []).append(child)

    def all(self, kind: str) -> Sequence[Node]:
        return self._by_kind.get(kind, ())

    def one(self, kind: str) -> Node:
        return self._by_kind[kind][0]


def parse(rule: str, sample: Sample) -> Node:
    """As in lark, a rule whose name starts with `_` leaves its children to the rule around it."""
    actions, (state, accepting) = tables().actions, tables().ends[rule]
    states, bounds, done = [state], sample.bounds, 0
    nodes: list[Node] = []
    starts: list[tuple[int, int]] = []  # Of each symbol on the stack: in `nodes` and in the text.
    for token in tokens(sample.text):
        kind, word, start, end = token
        while isinstance(action := actions[state].get(kind), tuple):
            name, size = action
            if size > 1:
                del starts[1 - size :]
            elif not size:
                starts.append((len(nodes), start))
            if name[0] != "_":
                first, offset = starts[-1]
                nodes[first:] = [Node(name, bounds(offset, done), nodes[first:])]
            state = _reduce(states, name, size)
            if state == accepting and kind == END:
                return nodes[0]
        if action is None:
            break
        states.append(state := action)
        starts.append((len(nodes), start))
        done = end
        if word not in _PUNCTUATION:
            nodes.append(Node(kind, bounds(start, end)))
    raise UnreadableError(sample.text, token, partial(_expected, states, accepting))


def _reduce(states: list[int], name: str, size: int) -> int:
    del states[len(states) - size :]
    state = tables().actions[states[-1]][name]
    assert isinstance(state, int)
    states.append(state)
    return state


def _expected(states: list[int], accepting: int) -> list[str]:
    """An LALR state also lists terminals that turn out to be wrong after some reductions."""
    actions = tables().actions

    def fits(terminal: str) -> bool:
        stack = states.copy()
        while isinstance(action := actions[stack[-1]].get(terminal), tuple):
            if _reduce(stack, *action) == accepting and terminal == END:
                return True
        return action is not None

    terminals = [symbol for symbol in actions[states[-1]] if symbol.isupper()]
    return [*filter(fits, terminals)] or terminals
