"""Cut a graph into its connected pieces."""

from collections.abc import Callable, Collection, Iterable, Iterator


def connected[Node](
    nodes: Collection[Node], neighbours: Callable[[Node], Iterable[Node]]
) -> Iterator[list[Node]]:
    """Only edges between `nodes` count. Each piece keeps their order."""
    places = {node: place for place, node in enumerate(nodes)}
    seen: set[Node] = set()
    for start in nodes:
        if start in seen:
            continue
        seen.add(start)
        piece = [start]
        for node in piece:
            for other in neighbours(node):
                if other in places and other not in seen:
                    seen.add(other)
                    piece.append(other)
        yield sorted(piece, key=places.__getitem__)
