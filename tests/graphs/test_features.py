from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from gcnviz.graphs.features import given_features
from gcnviz.settings import Settings
from tests.examples import path


def test_a_row_sums_to_one_however_small_its_entries_are():
    rows = csr_array(np.array([[1e-42, 0], [1, 3], [0, 0]], dtype=np.float32))
    scaled = given_features(replace(path(3), features=rows), Settings())
    assert_allclose(scaled.toarray(), [[1, 0], [0.25, 0.75], [0, 0]])
