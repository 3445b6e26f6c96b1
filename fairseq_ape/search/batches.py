"""Batches of similar length, so that little work goes into padding, and their share of the cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import torch

BATCH_TOKENS = 6000  # Of joined inputs. Beyond this a batch no longer fits a processor's cache.
BATCH_HYPOTHESES = 400
MAX_WORKERS = 4  # More threads gain little, since a good part of each step holds Python's lock.


def by_length(lengths: Sequence[int], beam: int, tokens: int = BATCH_TOKENS) -> Iterator[list[int]]:
    """The indices of `lengths`, in batches."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        size = len(batch) + 1
        if batch and (size * lengths[index] > tokens or size * beam > BATCH_HYPOTHESES):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def in_batches[Item, Result](
    work: Callable[[list[Item]], Sequence[Result]], items: Sequence[Item], lengths: Sequence[int], beam: int
) -> list[Result]:
    """A result for each item. A step's operations are too small to split, so cores take whole batches."""
    batches = list(by_length(lengths, beam))[::-1]  # The slowest first.
    threads = torch.get_num_threads()
    inputs = ([items[at] for at in batch] for batch in batches)
    workers = min(MAX_WORKERS, threads, len(batches))
    if workers <= 1:
        outputs = list(map(work, inputs))
    else:
        try:
            with ThreadPoolExecutor(workers, "", torch.set_num_threads, (threads // workers,)) as pool:
                outputs = list(pool.map(work, inputs))
        finally:
            torch.set_num_threads(threads)
    results = dict(zip(chain(*batches), chain(*outputs), strict=True))
    return [results[at] for at in range(len(items))]
