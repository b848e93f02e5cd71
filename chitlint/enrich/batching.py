"""Runs a model over many inputs, in batches of like length that shrink when memory runs out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

_Out = TypeVar("_Out")


class Batcher:
    """*tokens* bounds a batch, padding included. *give_up* moves the model to the CPU."""

    def __init__(self, tokens: int, give_up: Callable[[], int | None]) -> None:
        self.tokens = tokens
        self._give_up = give_up

    def run(
        self, lengths: Sequence[int], work: Callable[[list[int]], Sequence[_Out]]
    ) -> list[_Out]:
        """*work* takes the indexes of one batch. The results are in the inputs' order."""
        order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
        results: dict[int, _Out] = {}
        while len(results) < len(order):
            size = max(1, self.tokens // max(1, lengths[order[len(results)]]))
            batch = order[len(results) : len(results) + size]
            try:
                results.update(zip(batch, work(batch), strict=True))
            except (MemoryError, RuntimeError) as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch) > 1:
                    self.tokens = lengths[batch[0]] * (len(batch) // 2)
                elif tokens := self._give_up():
                    self.tokens = tokens
                else:
                    raise MemoryError from None
        return [results[index] for index in range(len(order))]


def is_out_of_memory(error: BaseException) -> bool:
    marks = ("out of memory", "can't allocate memory", "CUBLAS_STATUS_ALLOC_FAILED")
    return isinstance(error, MemoryError) or any(mark in str(error) for mark in marks)
