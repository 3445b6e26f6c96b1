"""Features in named columns. Trees are stored with their columns' names, and pick them by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from lightgbm import Booster

Names = tuple[str, ...]


@dataclass(frozen=True)
class Table:
    names: Names
    rows: np.ndarray

    @classmethod
    def of(cls, **columns: ArrayLike) -> Table:
        """A single value fills its whole column. The first column is given in full."""
        rows = np.empty((np.size(next(iter(columns.values()))), len(columns)), np.float32)
        for number, column in enumerate(columns.values()):
            rows[:, number] = column
        return cls(tuple(columns), rows)

    @classmethod
    def beside(cls, *tables: Table) -> Table:
        names = _joined(tuple(table.names for table in tables))
        return cls(names, np.concatenate([table.rows for table in tables], axis=1, dtype=np.float32))

    @classmethod
    def stacked(cls, tables: Sequence[Table]) -> Table:
        return cls(tables[0].names, np.concatenate([table.rows for table in tables]))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.rows[:, self.names.index(name)]

    def select(self, names: Names) -> Table:
        return self if names == self.names else Table(names, self.rows[:, _positions(self.names, names)])

    def take(self, rows: np.ndarray | Sequence[int]) -> Table:
        return Table(self.names, self.rows[rows])

    def named(self, prefix: str) -> Table:
        return Table(_prefixed(prefix, self.names), self.rows)

    def minus(self, values: np.ndarray) -> Table:
        return Table(self.names, self.rows - values)

    def divided_by(self, values: np.ndarray | float) -> Table:
        return Table(self.names, self.rows / values)


@dataclass(frozen=True)
class Trees:
    """Gradient-boosted trees, and the columns that they were trained on."""

    booster: Booster
    columns: Names

    def predict(self, table: Table) -> np.ndarray:
        rows = table.select(self.columns).rows.astype(np.float32, copy=False)
        return np.asarray(self.booster.predict(rows, num_threads=1))


@cache
def _joined(groups: tuple[Names, ...]) -> Names:
    return tuple(name for names in groups for name in names)


@cache
def _prefixed(prefix: str, names: Names) -> Names:
    return tuple(f"{prefix}.{name}" for name in names)


@cache
def _positions(names: Names, wanted: Names) -> np.ndarray:
    return np.array([names.index(name) for name in wanted])
