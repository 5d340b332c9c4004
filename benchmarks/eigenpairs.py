"""The 32 lowest eigenpairs of a grid of 100,000 nodes, against ARPACK asked for them directly."""

import numpy as np
from scipy.sparse.linalg import eigsh
from threadpoolctl import threadpool_limits

from benchmarks.measuring import timed
from gcnviz.graphs.generators import grid
from gcnviz.spectral.laplacian import laplacian
from gcnviz.spectral.spectrum import lowest


def run():
    graph = grid(250, 400)
    with threadpool_limits(1):
        ours, our_seconds = timed(lambda: lowest(graph, 32).values)
        theirs, their_seconds = timed(lambda: eigsh(laplacian(graph), 32, which="SM", rng=0)[0])
    print("\n32 lowest pairs of a 250 × 400 grid, one thread")
    print(f"  gcnviz            {our_seconds:.1f} s")
    print(
        f'  eigsh(which="SM") {their_seconds:.1f} s, {their_seconds / our_seconds:.1f} times ours'
    )
    print(f"  the eigenvalues differ by {np.abs(ours - np.sort(theirs)).max():.0e} at most")
