"""Whatever a script hands over as arrays, or else a sentence that says what it should be."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gcnviz.errors import UserError
from gcnviz.graphs.graph import Integers
from gcnviz.sources.geometric import as_array


def as_numbers(value: Any, what: str) -> NDArray[Any]:
    with suppress(ValueError, TypeError, RuntimeError):
        if (array := as_array(value)).dtype.kind in "biuf":
            return array
    raise UserError(
        f"{what} is a {type(value).__name__}; give one tensor, array or list of numbers."
    )


def as_number(value: Any, what: str) -> float:
    if (array := as_numbers(value, what)).size != 1:
        raise UserError(f"{what} is not one number; give a float, or a tensor with one entry.")
    return float(array.item())


def row_numbers(given: Any, count: int, what: str) -> Integers:
    """Read numbers or a mask of `count` rows."""
    rows = as_numbers(given, what)
    if rows.dtype == bool and rows.shape == (count,):
        rows = np.flatnonzero(rows)
    is_numbers = rows.ndim == 1 and rows.dtype.kind in "iu"
    if rows.size and not (is_numbers and 0 <= rows.min() <= rows.max() < count):
        raise UserError(f"{what} must be row numbers from 0 to {count - 1:,}.")
    return rows.astype(np.int64)
