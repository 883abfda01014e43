"""Reverse postorder and the dominator tree, for a flow graph with any number of roots."""

from bisect import bisect_right
from collections.abc import Iterable

from ..ir.code import Block, Function, Instr
from ..ir.lazy import Lazy, lazy
from ..ir.values import Value, Var


class Dominators(Lazy):
    def __init__(self, function: Function) -> None:
        super().__init__()
        roots = function.roots
        self.order = _reverse_postorder(roots)
        """The reachable blocks, each before its successors unless the edge closes a cycle."""
        self.rank = {block: rank for rank, block in enumerate(self.order)}
        self.parent = self._immediate_dominators(roots)
        self.preorder: list[Block] = []
        self.first: dict[Block, int] = {}
        self.last: dict[Block, int] = {}
        """A block dominates those from `first` to `last` in `preorder`."""
        self._number_tree()

    def dominates(self, above: Block, below: Block) -> bool:
        first = self.first
        return above in first and first[above] <= first.get(below, -1) <= self.last[above]

    def precedes(self, earlier: Instr, later: Instr) -> bool:
        """Whether every path to `later` has run `earlier`."""
        if earlier.block is later.block:
            return earlier.index < later.index
        return self.dominates(earlier.block, later.block)

    def place(self, instr: Instr) -> tuple[int, int]:
        """Sorts reachable instructions so that each comes after those that precede it."""
        return self.first[instr.block], instr.index

    def is_defined_at(self, value: Value, at: Instr) -> bool:
        if not isinstance(value, Var):
            return True
        definition = value.definition
        if definition.blocks and definition is definition.block.instrs[-1]:
            return self.edge_dominates(definition.block, definition.blocks[0], at.block)
        return self.precedes(definition, at)

    def edge_dominates(self, source: Block, target: Block, below: Block) -> bool:
        return self.dominates(target, below) and self.is_only_way_in(source, target)

    def is_only_way_in(self, source: Block, target: Block) -> bool:
        if len(target.preds) == 1:
            return True
        ways = filter(lambda p: p in self.rank and not self.dominates(target, p), target.preds)
        return next(ways, None) is source and next(ways, None) is None

    def retreats(self, source: Block, target: Block) -> bool:
        return self.rank[target] <= self.rank[source]

    @lazy
    def has_cycle(self) -> bool:
        rank = self.rank
        return any(rank[to] <= here for block, here in rank.items() for to in block.succs)

    @lazy
    def earliest_reached(self) -> dict[Block, int]:
        """For each block, the lowest rank that a path from it leads to, if it leads backwards."""
        earliest: dict[Block, int] = {}
        if not self.has_cycle:
            return earliest
        for target, rank in self.rank.items():
            pending = [p for p in target.preds if self.rank.get(p, -1) >= rank]
            while pending:
                block = pending.pop()
                if block not in earliest and self.rank.get(block, -1) >= rank:
                    earliest[block] = rank
                    pending += block.preds
        return earliest

    @lazy
    def frontiers(self) -> dict[Block, list[Block]]:
        """Only fit to be iterated: a block in a loop leaves it to the header to name later joins.

        Whole frontiers would be quadratic in the depth of loops.
        """
        frontiers: dict[Block, list[Block]] = {}
        headers: dict[Block, Block] = {}
        for join in reversed(self.order):
            if len(join.preds) < 2:
                continue
            for pred in join.preds:
                runner = pred if pred in self.rank else None
                while runner is not None and runner is not self.parent[join]:
                    if headers.get(runner, join) is not join:
                        runner = headers[runner]
                        continue
                    if runner is not join and self.dominates(join, runner):
                        headers[runner] = join
                    frontier = frontiers.setdefault(runner, [])
                    if frontier and frontier[-1] is join:
                        break
                    frontier.append(join)
                    runner = self.parent[runner]
        return frontiers

    def _immediate_dominators(self, roots: list[Block]) -> dict[Block, Block | None]:
        """The iteration of Cooper, Harvey and Kennedy. Rank -1 is a root above all roots."""
        order, rank = self.order, self.rank
        if len(order) == len(roots):
            return dict.fromkeys(order)
        unknown = -2
        parent = [unknown] * len(order)
        for root in roots:
            parent[rank[root]] = -1
        # Latest first: on a long chain of exits to one block, each step up is then short.
        preds = [sorted([rank[p] for p in b.preds if p in rank], reverse=True) for b in order]
        for root in roots:  # An edge into one is invalid, and the verifier needs us to say so.
            preds[rank[root]] = []
        changed = True
        while changed:
            changed = False
            for here, sources in enumerate(preds):
                common = unknown
                for other in sources:
                    if parent[other] == unknown:
                        continue
                    while common not in (unknown, other):
                        if common > other:
                            common = parent[common]
                        else:
                            other = parent[other]
                    common = other
                if common not in (unknown, parent[here]):
                    parent[here] = common
                    changed = self.has_cycle
        return {b: order[up] if up >= 0 else None for b, up in zip(order, parent, strict=True)}

    def _number_tree(self) -> None:
        children: dict[Block | None, list[Block]] = {}
        size = dict.fromkeys(self.order, 1)
        for block in reversed(self.order):
            parent = self.parent[block]
            children.setdefault(parent, []).append(block)
            if parent is not None:
                size[parent] += size[block]
        pending = children[None]
        while pending:
            block = pending.pop()
            self.first[block] = len(self.preorder)
            self.last[block] = len(self.preorder) + size[block] - 1
            self.preorder.append(block)
            pending += children.get(block, ())


class Writes:
    """Which write of one variable is current where, given the blocks that write it."""

    def __init__(self, dominators: Dominators, writers: Iterable[Block]) -> None:
        self._dominators = dominators
        sites = {block for block in writers if block in dominators.rank}
        self.joins: dict[Block, None] = {}
        """Where different writes meet: the iterated dominance frontier."""
        pending = sorted(sites, key=dominators.rank.__getitem__)
        while pending:
            for join in dominators.frontiers.get(pending.pop(), ()):
                if join not in self.joins:
                    self.joins[join] = None
                    pending.append(join)
        self._starts: list[int] = []
        self._sites: list[Block | None] = []
        self._index(sorted(sites.union(self.joins), key=dominators.first.__getitem__))

    def above(self, block: Block) -> Block | None:
        """The nearest writer or join that strictly dominates `block`."""
        parent = self._dominators.parent[block]
        if parent is None:
            return None
        return self._sites[bisect_right(self._starts, self._dominators.first[parent]) - 1]

    def _index(self, sites: list[Block]) -> None:
        """Cut the preorder into stretches that each have one nearest site."""
        first, last = self._dominators.first, self._dominators.last
        self._starts, self._sites = [-1], [None]
        enclosing: list[Block] = []
        for site in [*sites, None]:
            while enclosing and (site is None or last[enclosing[-1]] < first[site]):
                self._starts.append(last[enclosing.pop()] + 1)
                self._sites.append(enclosing[-1] if enclosing else None)
            if site is not None:
                enclosing.append(site)
                self._starts.append(first[site])
                self._sites.append(site)


def _reverse_postorder(roots: list[Block]) -> list[Block]:
    seen = set(roots)
    postorder: list[Block] = []
    for root in reversed(roots):
        # Successors are tried last first, which makes the order follow the text where it can.
        path = [(root, reversed(root.succs))]
        while path:
            for target in path[-1][1]:
                if target not in seen:
                    seen.add(target)
                    path.append((target, reversed(target.instrs[-1].blocks)))
                    break
            else:
                postorder.append(path.pop()[0])
    return postorder[::-1]
