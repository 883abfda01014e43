"""Which functions may use the summaries of which others."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..formats.base import Chunk


class CallGraph:
    """Functions are known by name. One that is defined twice is left out."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        counts = Counter(chunk.name for chunk in chunks)
        defined = {c.name: c for c in chunks if c.name is not None and counts[c.name] == 1}
        edges = {name: sorted(defined.keys() & c.mentions) for name, c in defined.items()}
        self.callees: dict[str | None, list[str]] = {}
        """Without those that lead back to the caller, so these edges form no cycle."""
        self.callers: dict[str | None, list[str]] = {}
        self.height: dict[str | None, int] = {}
        """A function is higher than all its callees."""
        for component in _strongly_connected(edges):
            for name in component:
                callees = self.callees[name] = [c for c in edges[name] if c not in component]
                self.height[name] = max((self.height[c] + 1 for c in callees), default=0)
                for callee in callees:
                    self.callers.setdefault(callee, []).append(name)


def _strongly_connected(edges: dict[str, list[str]]) -> Iterator[dict[str, None]]:
    """Tarjan's algorithm. Each component comes after those that it leads to."""
    finished = len(edges)
    lowest: dict[str, int] = {}
    open_nodes: list[str] = []
    for root in edges:
        if root in lowest:
            continue
        path = [(root, 0, iter(edges[root]))]
        lowest[root] = 0
        open_nodes.append(root)
        while path:
            node, position, targets = path[-1]
            target = next((target for target in targets if target not in lowest), None)
            if target is not None:
                lowest[target] = len(open_nodes)
                path.append((target, len(open_nodes), iter(edges[target])))
                open_nodes.append(target)
                continue
            path.pop()
            lowest[node] = min([position, *(lowest[target] for target in edges[node])])
            if lowest[node] == position:
                component = dict.fromkeys(open_nodes[position:])
                del open_nodes[position:]
                lowest.update(dict.fromkeys(component, finished))
                yield component
