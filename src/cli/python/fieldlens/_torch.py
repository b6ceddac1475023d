"""The iterable form of a dataset. Only this module imports torch."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator
from typing import Any

from torch import distributed
from torch.utils.data import IterableDataset, get_worker_info

from ._stream import EXPORT, Stream


class IterableRows(IterableDataset[dict[str, Any]]):
    """Each worker of each rank runs the program on its own share of the rows."""

    def __init__(self, arguments: list[str], rank: int | None, world_size: int | None):
        rank = 0 if rank is None and world_size == 1 else rank
        if (rank is None) != (world_size is None):
            raise TypeError("give rank and world_size together")
        if rank is not None and world_size is not None and not 0 <= rank < world_size:
            raise ValueError(f"rank {rank} is not among the {world_size} ranks, which count from 0")
        self._arguments, self._cwd = arguments, os.getcwd()
        self._given = None if rank is None or world_size is None else (rank, world_size)

    def _place(self) -> tuple[int, int]:
        """This process's rank, and the number of ranks."""
        if self._given:
            return self._given
        if distributed.is_available() and distributed.is_initialized():
            return distributed.get_rank(), distributed.get_world_size()
        if "RANK" in os.environ and "WORLD_SIZE" in os.environ:
            return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
        return 0, 1

    def __getstate__(self) -> dict[str, Any]:
        """A worker that is spawned is in no process group, so it is told its rank."""
        place = self._place()
        return {**vars(self), "_given": place if place[1] > 1 else self._given}

    def __getitem__(self, split: str) -> IterableRows:  # type: ignore[override]
        """The rows of one split, as from a `DatasetDict`."""
        if not isinstance(split, str):
            raise TypeError("streamed rows have no positions; iterate over them")
        if any(word.startswith("--only=") for word in self._arguments):
            raise TypeError("the split is chosen already")
        chosen = copy.copy(self)
        chosen._arguments = [f"--only={split}", *self._arguments]
        return chosen

    def __iter__(self) -> Iterator[dict[str, Any]]:
        rank, ranks = self._place()
        worker = get_worker_info()
        index, workers = (worker.id, worker.num_workers) if worker else (0, 1)
        # A rank's shares lie side by side, so ranks need not have equally many workers.
        share = [f"--share={rank * workers + index}/{ranks * workers}"] * (ranks * workers > 1)
        with Stream([*EXPORT, *share, *self._arguments], self._cwd) as rows:
            yield from rows
