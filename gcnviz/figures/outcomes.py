"""What a network's output looks like for the tasks on nodes and on whole graphs."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from gcnviz.figures import palette
from gcnviz.figures.scene import (
    Axis,
    ByClass,
    ByValue,
    Chart,
    Confusion,
    Drawing,
    Marks,
    Panel,
    Series,
)
from gcnviz.graphs.columns import UNLABELLED, Classes
from gcnviz.graphs.graph import Integers
from gcnviz.training.classification import confusion
from gcnviz.training.run import Problem, Snapshot

_MOST_DOTS, _MOST_CONFUSED_CLASSES = 500, 20


@dataclass(frozen=True, eq=False)
class Outcome:
    """The main picture, how to colour the embeddings, and what goes beside the curves."""

    panel: Panel
    paint: ByClass | ByValue
    charts: tuple[Chart, ...] = ()
    confusion: Confusion | None = None
    table: tuple[tuple[str, ...], ...] = ()
    footnote: str = ""


def classified(
    drawing: Drawing, problem: Problem, snapshot: Snapshot, *, mark_mistakes: bool
) -> Outcome:
    classes, train = problem.classes, problem.split.train
    chances = softmax(snapshot.output, axis=1)
    predicted = chances.argmax(axis=1)
    prediction = ByClass.of("predicted", Classes(predicted, classes.names), chances.max(axis=1))
    scored = np.r_[train, problem.split.test]
    wrong = Marks("wrong", scored[predicted[scored] != classes.codes[scored]])
    panel = Panel(
        "Prediction",
        drawing,
        prediction,
        "greyer is less sure",
        rings=Marks("labelled, in its label's colour", train, classes.codes[train]),
        crosses=wrong if mark_mistakes and snapshot.epoch else None,
    )
    # Where most classes are unknown, the true ones would make a grey picture.
    is_known = np.mean(classes.codes == UNLABELLED) <= 0.5
    paint = ByClass.of("true class", classes) if is_known else prediction
    return Outcome(panel, paint, confusion=confusion_on_test(problem, predicted))


def confusion_on_test(problem: Problem, predicted: Integers) -> Confusion | None:
    test, names = problem.split.test, problem.classes.names
    if not len(test) or len(names) > _MOST_CONFUSED_CLASSES:
        return None
    counts = confusion(problem.classes.codes[test], predicted[test], len(names))
    return Confusion(counts, palette.class_colours(len(names)))


def regressed(drawing: Drawing, problem: Problem, snapshot: Snapshot) -> Outcome:
    """The first target is painted on the graph. Several are charted in standard deviations."""
    assert problem.targets is not None
    names, truth = list(problem.targets), problem.targets.to_numpy()
    centre, spread = np.nanmean(truth, axis=0), np.nanstd(truth, axis=0)
    paint = ByValue.of(f"true {names[0]}", truth[:, 0], 2 * spread[0], "no value", centre[0])
    prediction = replace(
        paint, label=f"predicted {names[0]}", values=snapshot.output[:, 0], hollow=""
    )

    shown = problem.split.test[:_MOST_DOTS]
    x, y, unit = truth[shown], snapshot.output[shown], ""
    if len(names) > 1:
        x, y, unit = *((each - centre) / np.where(spread > 0, spread, 1) for each in (x, y)), ", σ"
    ends, colours = np.array([x.min(), x.max()]), palette.class_colours(len(names))
    limits = (float(ends[0] - 0.05 * np.ptp(ends)), float(ends[1] + 0.05 * np.ptp(ends)))
    dots = [
        Series(name * (len(names) > 1), colours[k], x[:, k], y[:, k], "dots")
        for k, name in enumerate(names)
    ]
    title = (
        "Test nodes" if len(shown) == len(problem.split.test) else f"{len(shown)} of the test nodes"
    )
    diagonal = Series("", palette.MUTED, ends, ends, "dashed")
    chart = Chart(
        title, Axis(f"true{unit}", limits), Axis(f"predicted{unit}", limits), (diagonal, *dots)
    )
    return Outcome(Panel("Prediction", drawing, prediction, names[0]), paint, (chart,))
