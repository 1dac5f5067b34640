"""Keeps a document from repeating itself."""

from collections.abc import Iterator, Set

from treestep.app.core.text import joined
from treestep.app.explain.arithmetic import Block, Working
from treestep.app.explain.working import RESTATED


class RepeatFilter:
    """On the page each step repeats the working that leads up to it. A document leaves the repeats out."""

    def __init__(self, lasting: Set[str]) -> None:
        """Blocks whose `shared` name is in `lasting` are not repeated even in a later section."""
        self._lasting = {RESTATED, *lasting}
        self._glosses: set[str] = set()
        self._shared = {RESTATED}
        # By identity, since two columns may have the very same arithmetic.
        self._blocks: dict[int, Block] = {}

    def start_section(self) -> None:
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
