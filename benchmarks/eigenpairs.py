"""The 32 lowest eigenpairs of a grid of 100,000 nodes, against ARPACK asked for them directly.

Then the spectrum of a star, against the first release.
"""

import numpy as np
from scipy.sparse.linalg import eigsh
from threadpoolctl import threadpool_limits

from benchmarks.measuring import timed
from benchmarks.released import VERSIONS, process_of, seconds_for_a_star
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
    print("A star with 200,000 leaves, one thread")
    for version in VERSIONS:
        with process_of(version) as pool:
            low, both = pool.submit(seconds_for_a_star, 200_000).result()
        print(f"  {version:18}the 32 lowest {low:.1f} s, 32 at each end {both:.1f} s")
