"""Batches of similar length, so that little work goes into padding."""

from collections.abc import Iterator, Sequence

BATCH_TOKENS = 6000  # Joined inputs. Beyond this a batch no longer fits a processor's cache.
BATCH_HYPOTHESES = 400


def by_length(lengths: Sequence[int], beam: int) -> Iterator[list[int]]:
    """The indices of `lengths`, in batches."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        size = len(batch) + 1
        if batch and (size * lengths[index] > BATCH_TOKENS or size * beam > BATCH_HYPOTHESES):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
