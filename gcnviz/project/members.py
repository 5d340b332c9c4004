"""The arrays of a project file, by name, and tables as such arrays."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gcnviz.project.manifest import Column, Member


def require(is_so: object, what: str) -> None:
    """Whoever opens the file turns this into a sentence about damage."""
    if not is_so:
        raise ValueError(what)


class Members:
    def __init__(self, arrays: Mapping[Member, NDArray[Any]] | None = None) -> None:
        self.arrays = dict(arrays or {})

    def put(self, array: ArrayLike) -> Member:
        name = f"{len(self.arrays)}.npy"
        self.arrays[name] = np.asarray(array)
        return name

    def get(self, name: Member, kinds: str, *shape: int | None) -> NDArray[Any]:
        """Return an array of one of NumPy's `kinds`, whose shape starts so. None is any size."""
        array = self.arrays[name]
        fits = all(size in (None, found) for size, found in zip(shape, array.shape, strict=False))
        require(array.dtype.kind in kinds and array.ndim >= len(shape) and fits, name)
        return array.astype(array.dtype.newbyteorder("="))

    def numbers_below(self, name: Member, limit: int, low: int = 0) -> NDArray[Any]:
        array = self.get(name, "i", None)
        require(((low <= array) & (array < limit)).all(), name)
        return array

    def put_table(self, table: pd.DataFrame) -> list[Column]:
        return [self._put_column(str(name), column) for name, column in table.items()]

    def table(self, columns: Iterable[Column], index: pd.Index | None = None) -> pd.DataFrame:
        return pd.DataFrame({column.name: self._column(column) for column in columns}, index)

    def _put_column(self, name: str, column: pd.Series) -> Column:
        if pd.api.types.is_numeric_dtype(column):
            return Column(name=name, kind="numbers", array=self.put(column))
        coded = pd.Categorical(column)
        return Column(
            name=name,
            kind="classes" if column.dtype == "category" else "text",
            array=self.put(coded.codes),
            values=coded.categories.tolist(),
        )

    def _column(self, column: Column) -> Any:
        array = self.get(column.array, "biuf", None)
        if column.kind == "numbers":
            return array
        coded = pd.Categorical.from_codes(array, column.values)
        return coded if column.kind == "classes" else coded.astype("str")
