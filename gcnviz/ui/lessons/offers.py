"""What a lesson may name in each view. A test holds this against the views themselves."""

from collections.abc import Mapping
from dataclasses import dataclass

from gcnviz.settings import SETTINGS
from gcnviz.settings.poolings import POOLINGS


@dataclass(frozen=True)
class Offer:
    """A view's `controls` by their names in a link, its `buttons`, `panels` and `numbers`.

    A panel goes by the first words of its title.
    """

    controls: tuple[str, ...] = ()
    buttons: tuple[str, ...] = ()
    panels: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()


EVERYWHERE = Offer(
    ("View",),
    ("Graph",),
    ("sidebar", "formula", "charts", "table", "caption"),
    ("nodes", "edges", "components", "min_degree", "max_degree"),
)

_SPECTRUM = ("Whole spectrum", "Compute the spectrum")
_LAPLACIAN = (*_SPECTRUM, "Laplacian", "Largest component only")
_SIGNAL = ("Signal", "Class", "Column", "Feature", "Brush", "Painted")
_KERNEL = ("Kernel", "Scale τ", "Cutoff c", "Sharpness s", "Centre c", "Width w", "θ", "Response")
_OF_LAYERS = ("Speed", "Layer to export")
_FIELD = "Receptive field alone"
_OF_MODEL = ("Play", "Without the graph")
_OF_RACE = ("Race on", "Poolings", "race.member", *(f"race.{name}" for name in SETTINGS))
_SCORES = ("epoch", "labels", "train_score", "validation_score", "test_score", "mlp_score")
_OF_A_LEVEL = ("epoch", "link_loss", "cut_loss", "clusters_in_use")

OFFERS: Mapping[str, Mapping[str, Offer]] = {
    "graph": {
        "Edit": Offer(panels=("D", "A", "L"), numbers=("degree",)),
        "Message passing": Offer(
            ("Round", "Numbers", "Combine by", "Own number too", "Node of tiny"),
            ("Next round",),
            ("Computation tree",),
            ("round", "node", "value", "next_value", "reach", "smallest", "largest"),
        ),
        "Telling graphs apart": Offer(
            ("Pair", "Round of colours", "Edit", "First graph", "Second graph"),
            ("Put both back",),
            ("First graph", "Second graph", "max", "mean", "sum", "Spectrum"),
            ("round", *(f"{name}_tells" for name in ("colours", "max", "mean", "sum", "spectrum"))),
        ),
        "Grid or graph": Offer(("Pixel", "Node of karate"), numbers=("stencil_fits",)),
        "Shuffle": Offer(
            (*_SPECTRUM, "Shuffled order", "Shuffled layout"),
            ("Shuffle the order", "Shuffle the layout", "Put both back"),
            ("Original", "Shuffled", "A", "Spectra"),
            ("change",),
        ),
    },
    "spectrum": {
        "Eigenvectors": Offer(
            (*_LAPLACIAN, "Eigenvector k"),
            panels=("Eigenvalues",),
            numbers=("k", "eigenvalue", "sign_changes"),
        ),
        "Clusters": Offer(
            (*_LAPLACIAN, "Clusters", "Eigenvector layout"),
            panels=("Fiedler cut", "Spectral clusters"),
            numbers=("cut_edges",),
        ),
        "Fourier": Offer(
            (*_LAPLACIAN, *_SIGNAL, "Lowest frequencies m"),
            panels=("Signal", "Rebuilt", "Fourier transform"),
            numbers=("m", "energy"),
        ),
    },
    "filters": {
        "Chebyshev": Offer(
            (*_SPECTRUM, *_KERNEL, *_SIGNAL, "Order K", "λmax", "Show the polynomials"),
            panels=("Signal", "Exact", "Chebyshev", "Response", "Error"),
            numbers=("order", "reach", "error"),
        ),
        "Convolution theorem": Offer(
            (*_SPECTRUM, *_KERNEL, *_SIGNAL),
            panels=("Signal", "Transformed", "Multiplied", "Filtered"),
            numbers=("energy",),
        ),
        "Derivation": Offer(
            (*_SPECTRUM, *_KERNEL, *_SIGNAL, "Order K", "Depth", "Step"),
            ("Train this model",),
            ("Signal", "After", "Response", "The signal", "The gradient"),
            ("depth", "norm", "parameters"),
        ),
        "Fit a filter": Offer(
            (*_SPECTRUM, *_SIGNAL, "Order K", "Noise", "Speed"),
            ("Play",),
            ("Noisy", "Filtered", "Clean", "Learned response", "Mean squared error"),
            ("epoch", "error"),
        ),
    },
    "train": {
        "": Offer(
            ("Speed", "Projection", "Threshold", "Mark the mistakes", "Study the mistakes"),
            _OF_MODEL,
            ("Prediction", "Layer", "Loss", "Accuracy", "Precision–recall", "Confusion matrix"),
            _SCORES,
        )
    },
    "layers": {
        "Embeddings": Offer(
            (*_OF_LAYERS, "Projection", "Colour by", "Nearest"),
            _OF_MODEL,
            ("Graph", "Graphs", "Input", "Layer", "Level", "Weights", "Vector"),
            _SCORES,
        ),
        "Units": Offer(
            (*_OF_LAYERS, "Layer", "First unit"),
            _OF_MODEL,
            ("unit", "Θ"),
            ("epoch", "layer", "units", "dead_units"),
        ),
        "Arithmetic": Offer(
            (*_OF_LAYERS, "Layer", "Attention head", "First unit", "Beneath the sum", _FIELD),
            _OF_MODEL,
            ("Receptive field", "Attention"),
            ("epoch", "layer", "reach", "value", "unevenness", "own_class", "own_class_of_mean"),
        ),
        "Why this answer?": Offer(
            (*_OF_LAYERS, "An edge", "Remove its edge to", "Add an edge to", _FIELD),
            _OF_MODEL,
            ("Influence", "What moves", "Prediction", "By distance", "Without"),
            ("epoch", "reach", "moved", "planted_auc", "random_auc"),
        ),
        "Depth": Offer(
            (*_OF_LAYERS, "Layer"),
            _OF_MODEL,
            (
                "Dirichlet energy",
                "Effective rank",
                "Class separation",
                "Mean frequency",
                "Energy",
                "Response",
            ),
            ("epoch", "first_energy", "last_energy", "first_rank", "last_rank"),
        ),
    },
    "pooling": {
        "Race": Offer(
            (*_OF_RACE, "Speed", "Projection"),
            ("Play", "Another set", "Repeat over seeds"),
            ("Graph", "Clusters", "Weights", "Kept", "Validation", "Training loss", *POOLINGS),
            ("epoch", *(f"{name}_score" for name in POOLINGS)),
        ),
        "By hand": Offer(
            ("Example", "Set 1", "Set 2"),
            ("Regroup",),
            ("Global mean", "Global max", "Global sum", "Hierarchical"),
            tuple(f"{name}_{k}" for name in ("mean", "max", "sum", "pooled") for k in (1, 2)),
        ),
        "On my graph": Offer(
            ("Learn clusters by", "Clusters", "Entropy loss weight", "Seed", "Speed"),
            ("Play",),
            ("Spectral", "DiffPool", "MinCut", "Loss", "Clusters"),
            _OF_A_LEVEL,
        ),
        "Inside a pooling": Offer(
            (*_OF_RACE, "Speed", "Look inside", "Matrices and curves of level"),
            ("Play",),
            ("Graph", "Level", "Weights", "Vector", "Loss", "Accuracy", "Clusters"),
            _OF_A_LEVEL,
        ),
    },
    "compare": {
        "": Offer(
            (
                *("Comparison", "Seeds", "Data", "Vary", "And", *_OF_RACE),
                *(f"Values of {name}, with commas" for name in SETTINGS),
            ),
            numbers=("runs", "lowest_score", "highest_score"),
        )
    },
    "lessons": {"": Offer()},
}
"""By page and view. The view that a page opens on comes first."""

ONLY_IN_LINKS = {
    *("Speed", "Projection", "Nearest", "Painted", "Round", "Numbers", "Pixel"),
    *("Node of karate", "Node of tiny", "Shuffled order", "Shuffled layout"),
    *(f"race.{name}" for name in SETTINGS),
}
"""These have no widget of their own that a step could hide or move."""

NUMBERS = {
    *EVERYWHERE.numbers,
    *(name for views in OFFERS.values() for offer in views.values() for name in offer.numbers),
}


def offer_of(page: str, view: str) -> Offer | None:
    """All that a view offers, or None if the page has no such view."""
    views = {name.casefold(): offer for name, offer in OFFERS[page].items()}
    own = views.get(view.strip().casefold()) if view else next(iter(views.values()))
    if own is None:
        return None
    return Offer(
        EVERYWHERE.controls + own.controls,
        EVERYWHERE.buttons + own.buttons,
        EVERYWHERE.panels + own.panels,
        EVERYWHERE.numbers + own.numbers,
    )
