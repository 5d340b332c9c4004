import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.decomposition import PCA

from gcnviz.analysis.embeddings.components import components, sparse_components, steady_turn

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("shape", [(40, 5), (10, 100), (120, 90)])
def test_dense_and_sparse_projections_are_scikit_learns_pca(shape):
    embedding = RNG.random(shape) * (RNG.random(shape) < 0.5) * np.geomspace(1, 50, shape[1]) ** 2
    oracle = PCA(2, svd_solver="full").fit(embedding)
    expected = np.abs(oracle.transform(embedding))
    for points, explained in (components(embedding), sparse_components(csr_array(embedding))):
        assert_allclose(np.abs(points), expected, atol=1e-3 * expected.max())
        assert explained == pytest.approx(oracle.explained_variance_ratio_.sum())


def test_the_picture_stays_still_when_the_embedding_only_turns():
    embedding = RNG.normal(size=(30, 6))
    first, _ = components(embedding)
    for _ in range(5):
        points, _ = components(embedding @ np.linalg.qr(RNG.normal(size=(6, 6)))[0])
        assert_allclose(points @ steady_turn(points, first, None), first, atol=1e-9)
