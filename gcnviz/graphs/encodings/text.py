"""Free text, by latent semantic analysis of its runs of letters.

Runs of letters need no dictionary and no spaces, so they serve any script, and forgive a typo.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from gcnviz.graphs.columns import written
from gcnviz.graphs.graph import Floats

TOPICS, _MOST_GRAMS = 64, 20_000
_MOST_FITTED, _MOST_LETTERS, _AT_ONCE = 20_000, 1000, 20_000
_TOTAL_SPREAD = 0.75


@dataclass(frozen=True, eq=False)
class Text:
    """The TF-IDF of `grams` of 2 to 4 letters, times `directions`, less `means`.

    `directions` has a column for each of the leading singular vectors. They are scaled so that
    together they spread a little less than one column of numbers. If each did, a network would
    learn its training nodes by heart from text that says nothing. Chosen on validation.
    """

    grams: tuple[str, ...]
    idf: Floats
    directions: Floats
    means: Floats

    description: ClassVar[str] = f"up to {TOPICS} topics, from its runs of letters"

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        distinct = sorted(set(_texts(column)) - {""})
        return cls._fitted(tuple(distinct[:: len(distinct) // _MOST_FITTED + 1]))

    @classmethod
    @lru_cache(maxsize=8)
    def _fitted(cls, texts: tuple[str, ...]) -> Self:
        from sklearn.decomposition import TruncatedSVD

        if len(texts) < 2:
            return cls((), np.zeros(0), np.zeros((0, 0)), np.zeros(0))
        vectorizer = _vectorizer(max_features=_MOST_GRAMS)
        counts = vectorizer.fit_transform(texts)
        svd = TruncatedSVD(min(TOPICS, min(counts.shape) - 1), random_state=0)
        # Threads would change the last digits, and with them a seed's run. Texts that differ only
        # in case have no variance to divide by.
        with threadpool_limits(1), np.errstate(divide="ignore", invalid="ignore"):
            topics = svd.fit_transform(counts)
        scale = _TOTAL_SPREAD / max(np.sqrt(topics.var(axis=0).sum()), 1e-3)
        directions, means = scale * svd.components_.T, scale * topics.mean(axis=0)
        return cls(tuple(vectorizer.get_feature_names_out()), vectorizer.idf_, directions, means)

    @property
    def names(self) -> list[str]:
        return [f"topic {k + 1}" for k in range(len(self.means))]

    def encode(self, column: pd.Series) -> Floats:
        codes, distinct = pd.factorize(_texts(column), sort=True)
        return np.asarray(_topics(self, tuple(distinct))[codes])


@lru_cache(maxsize=8)
def _topics(encoding: Text, texts: tuple[str, ...]) -> Floats:
    if not (encoding.grams and texts):
        return np.zeros((len(texts), len(encoding.means)), np.float32)
    vectorizer = _vectorizer(vocabulary=encoding.grams)
    vectorizer.idf_ = encoding.idf
    parts = (texts[start : start + _AT_ONCE] for start in range(0, len(texts), _AT_ONCE))
    topics = np.vstack([vectorizer.transform(part) @ encoding.directions for part in parts])
    return np.asarray(topics - encoding.means, np.float32)


def _texts(column: pd.Series) -> pd.Series:
    return written(column).str.slice(stop=_MOST_LETTERS).str.strip()


def _vectorizer(**options: Any) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(
        analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True, dtype=np.float32, **options
    )
