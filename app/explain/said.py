"""Keeps a document from repeating itself."""

from collections.abc import Iterator, Set

from treestep.app.core.text import joined
from treestep.app.explain.arithmetic import Block, Working
from treestep.app.explain.working import RESTATED


class Said:
    """The page repeats a step's lead-up, so that each step stands alone. A document need not."""

    def __init__(self, lasting: Set[str]) -> None:
        """Blocks that are shared under a `lasting` name are not repeated even on a later page."""
        self._lasting = {RESTATED, *lasting}
        self._glosses: set[str] = set()
        self._shared = {RESTATED}
        # By identity, since two columns may have the very same arithmetic.
        self._blocks: dict[int, Block] = {}

    def turn_page(self) -> None:
        self._shared &= self._lasting
        self._blocks.clear()

    def new(self, blocks: Working) -> Iterator[Block]:
        for block in blocks:
            if id(block) in self._blocks or (block.shared and block.shared in self._shared):
                continue
            self._blocks[id(block)] = block
            self._shared.add(block.shared)
            gloss = "" if block.gloss in self._glosses else block.gloss
            self._glosses.add(gloss)
            yield block._replace(note=joined(block.note, gloss), gloss="")
