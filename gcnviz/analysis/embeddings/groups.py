"""What sets a group of nodes, or of graphs, apart from the rest."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtr

from gcnviz.graphs.graph import Dataset, Floats, Graph, Integers, Mask

_MOST_KINDS = 30
"""A column with more different texts than this has names, and not kinds."""
_MOST_COLUMNS_READ, _LEVEL = 20, 0.05


@dataclass(frozen=True)
class Trait:
    """A feature's mean in the group and outside it. That of a yes or no `is_share`.

    `contrast` is their difference, in standard deviations of the whole.
    """

    name: str
    inside: float
    outside: float
    is_share: bool
    contrast: float


def traits(data: Dataset, group: Integers, left_out: Collection[str], most: int) -> list[Trait]:
    """The features whose means differ most, and by more than in a group drawn at random."""
    table = data.nodes if isinstance(data, Graph) else data.table
    is_inside = np.isin(np.arange(len(table)), group)
    if is_inside.all():
        return []
    unwanted = {name.casefold() for name in left_out}
    columns = _as_numbers(table.drop(columns=[n for n in table if str(n).casefold() in unwanted]))
    tried = len(columns)
    if isinstance(data, Graph):
        columns.setdefault("degree", data.degrees)
        if data.features is not None:
            columns |= _best_columns(data.features, is_inside, _MOST_COLUMNS_READ)
            tried += data.features.shape[1]
    # Among many features, some always differ by chance (Bonferroni).
    level = _LEVEL / max(tried, 1)
    found = [_trait(name, values, is_inside, level) for name, values in columns.items()]
    return sorted(filter(None, found), key=lambda trait: -abs(trait.contrast))[:most]


def _as_numbers(table: pd.DataFrame) -> dict[str, Floats]:
    found = {}
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            found[str(name)] = column.to_numpy(dtype=float)
        elif (count := column.nunique()) <= _MOST_KINDS:
            # Of two kinds, one says it all.
            for kind in column.dropna().unique()[: 1 if count == 2 else None]:
                found[f"{name}: {kind}"] = np.where(column.isna(), np.nan, column == kind)
    return found


def _best_columns(features: csr_array, is_inside: Mask, most: int) -> dict[str, Floats]:
    """A wide matrix is searched without being filled in."""
    features = features.astype(float)
    means = features.mean(axis=0)
    spreads = np.sqrt((features.power(2).mean(axis=0) - means**2).clip(0))
    leads = np.abs(features[is_inside].mean(axis=0) - means) / np.where(
        spreads > 0, spreads, np.inf
    )
    best = np.argsort(-leads, kind="stable")[:most]
    return {
        f"feature {k}": values
        for k, values in zip(best, features[:, best].toarray().T, strict=True)
    }


def _trait(name: str, values: Floats, is_inside: Mask, level: float) -> Trait | None:
    """A missing value counts on neither side."""
    from scipy.stats import hypergeom  # Slow to import, and only a selected group needs it.

    is_known = np.isfinite(values)
    known, inside, outside = (
        values[is_known],
        values[is_known & is_inside],
        values[is_known & ~is_inside],
    )
    if not (len(inside) and len(outside) and np.ptp(known)):
        return None
    contrast = (inside.mean() - outside.mean()) / known.std()
    is_share = bool(np.isin(known, (0, 1)).all())
    if is_share:  # Fisher's exact test, as a word may be on a handful of nodes.
        drawn = (len(known), known.sum(), len(inside))
        tail = min(hypergeom.cdf(inside.sum(), *drawn), hypergeom.sf(inside.sum() - 1, *drawn))
    else:
        tail = ndtr(-abs(contrast) / np.sqrt(1 / len(inside) + 1 / len(outside)))
    if 2 * tail > level:
        return None
    return Trait(name, float(inside.mean()), float(outside.mean()), is_share, float(contrast))
