"""How well each picture of a layer keeps its classes together, beside scikit-learn's t-SNE."""

import numpy as np
import torch
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

import gcnviz
from benchmarks.measuring import timed
from gcnviz.analysis.embeddings.projection import Effort, Projector
from gcnviz.sources.source import Source
from gcnviz.training.tasks.known import trainer_for

SEEDS, EPOCHS_A_FRAME = 3, 3


def agreement(points, codes):
    """The share of a labelled point's ten nearest that are of its class."""
    nearest = NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)
    return (codes[nearest] == codes[:, None])[codes >= 0].mean()


def pictures(name, seed):
    """For each layer, its points in each way of drawing it, and the seconds that those took."""
    graph = gcnviz.load(name)
    trainer = trainer_for(graph, Source(name, choices={"seed": seed}).settings(graph))
    run, projector = trainer.run, Projector()
    layers = list(run.snapshots[0].layers)
    for layer in layers:
        projector.settled(run, run.snapshots[0], layer)
    projector.effort, frames = lambda: Effort(is_playing=True), {layer: [] for layer in layers}
    while not trainer.is_finished:
        trainer.step()
        if run.epoch % EPOCHS_A_FRAME == 0 or trainer.is_finished:
            for layer in layers:
                frames[layer].append(timed(lambda k=layer: projector(run, run.snapshots[-1], k)))
    projector.effort, last = Effort, run.snapshots[-1]
    for layer, embedding in last.layers.items():
        settled, seconds = timed(lambda k=layer: projector.settled(run, last, k))
        found = {
            "the layer itself": (embedding, 0),
            "PCA": (projector(run, last, layer, "PCA").points, 0),
            "the map, playing": (
                frames[layer][-1][0].points,
                np.mean([s for _, s in frames[layer]]),
            ),
            "the map, settled": (settled.points, seconds),
            "t-SNE": timed(lambda h=embedding: TSNE(random_state=seed).fit_transform(h)),
        }
        for way, (points, seconds) in found.items():
            yield (layer, way), (agreement(points, run.problem.classes.codes), seconds)


def run():
    print(
        f"\nOf a node's ten nearest, those in its class, at the last epoch: seeds 0 to {SEEDS - 1}"
    )
    torch.set_num_threads(1)
    for name in ("cora", "citeseer", "digits"):
        with threadpool_limits(1):
            by_seed = [dict(pictures(name, seed)) for seed in range(SEEDS)]
        for layer, way in by_seed[0]:
            shares, seconds = np.transpose([each[layer, way] for each in by_seed])
            each_seed = ", ".join(f"{share:.3f}" for share in shares)
            took = f"{seconds.mean():.3f} s" if seconds.any() else ""
            print(f"  {name:10}{layer:9}{way:18}{shares.mean():.3f} ({each_seed})  {took}")
