"""Change single edges of a switch or a join that has thousands, without searching for each."""

from collections.abc import Iterable

from .code import Block


class EdgeList:
    """A copy of a list of targets or sources, in which the place of each block is known."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        self.blocks: list[Block] = []
        self._places: dict[Block, list[int]] = {}
        for block in blocks:
            self.append(block)

    def place(self, block: Block) -> int | None:
        places = self._places.get(block)
        return places[0] if places else None

    def append(self, block: Block) -> None:
        self._places.setdefault(block, []).append(len(self.blocks))
        self.blocks.append(block)

    def replace(self, old: Block, new: Block) -> None:
        """In one of its places."""
        place = self._places[old].pop()
        self._places.setdefault(new, []).append(place)
        self.blocks[place] = new
