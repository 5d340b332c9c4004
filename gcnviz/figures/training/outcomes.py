"""What a network's output looks like for the tasks on nodes and on whole graphs."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from gcnviz.analysis.outcomes.thresholds import EVEN_ODDS, answers, has_a_threshold
from gcnviz.figures import palette
from gcnviz.figures.scene import (
    Axis,
    ByClass,
    ByValue,
    Chart,
    Drawing,
    Heatmap,
    Marks,
    Members,
    Panel,
    Series,
    Table,
)
from gcnviz.figures.training.precision_recall import threshold_chart
from gcnviz.graphs.columns import UNLABELLED, Classes
from gcnviz.graphs.graph import Floats, Integers, Mask
from gcnviz.settings import Metric
from gcnviz.training.metrics import confusion
from gcnviz.training.problem import Problem
from gcnviz.training.snapshot import Snapshot, unseen_in

_MOST_DOTS, _MOST_CONFUSED_CLASSES = 500, 20
_MOST_RINGS, _MOST_CROSSES = 300, 1200
NOT_SEEN = "not seen"


@dataclass(frozen=True, eq=False)
class Outcome:
    """The main picture, how to colour the embeddings, and what goes beside the curves."""

    panel: Panel
    paint: ByClass | ByValue
    charts: tuple[Chart, ...] = ()
    heatmaps: tuple[Heatmap, ...] = ()
    tables: tuple[Table, ...] = ()
    footnote: str = ""


def truth(problem: Problem) -> ByClass | ByValue:
    """Colour by the true class, or by the first target."""
    if problem.targets is None:
        return ByClass.of("true class", problem.classes)
    return _true_values(problem.targets)


def only_seen(paint: ByClass | ByValue, is_unseen: Mask) -> ByClass | ByValue:
    """Set apart the rows that were in none of a recorded epoch's mini-batches."""
    if not is_unseen.any():
        return paint
    if isinstance(paint, ByValue):
        return replace(paint, values=np.where(is_unseen, np.nan, paint.values), hollow=NOT_SEEN)
    sure = None if paint.confidence is None else np.where(is_unseen, 1, paint.confidence)
    codes = np.where(is_unseen, len(paint.names), paint.codes)
    return ByClass(
        paint.label, codes, (*paint.names, NOT_SEEN), [*paint.colours, palette.UNSEEN], sure
    )


def _true_values(targets: pd.DataFrame) -> ByValue:
    values = targets.iloc[:, 0]
    label, limit = f"true {values.name}", 2 * values.std(ddof=0)
    return ByValue.of(label, values.to_numpy(), limit, "no value", values.mean())


def predicted_values(targets: pd.DataFrame, output: Floats) -> ByValue:
    """On the scale of the true values."""
    label, hollow = f"predicted {targets.columns[0]}", NOT_SEEN if unseen_in(output).any() else ""
    return replace(_true_values(targets), label=label, values=output[:, 0], hollow=hollow)


def classified(
    drawing: Drawing,
    problem: Problem,
    snapshot: Snapshot,
    *,
    mark_mistakes: bool,
    threshold: float | None = None,
) -> Outcome:
    """With a `threshold`, two classes get their precision–recall curve."""
    classes, train = problem.classes, problem.split.train
    chances = softmax(snapshot.output, axis=1)
    predicted = answers(problem, snapshot.output, EVEN_ODDS if threshold is None else threshold)
    sureness = chances[np.arange(len(chances)), predicted]
    colours = ByClass.of("predicted", Classes(predicted, classes.names), sureness)
    prediction = only_seen(colours, unseen_in(snapshot.output))
    scored = np.union1d(train, problem.split.scored)
    wrong = Marks("wrong", scored[predicted[scored] != classes.codes[scored]])
    rings, note = None, "greyer is less sure"
    if len(train) > _MOST_RINGS:  # Rings around so many training nodes would hide the predictions.
        note += f"; the {len(train):,} that train are not ringed"
    elif len(train):
        rings = Marks("labelled, in its label's colour", train, classes.codes[train])
    has_crosses = mark_mistakes and snapshot.epoch > 0
    if has_crosses and len(wrong.nodes) > _MOST_CROSSES:
        note = f"greyer is less sure; {len(wrong.nodes):,} are wrong, too many to mark"
        has_crosses = False
    panel = Panel(
        "Prediction",
        drawing,
        prediction,
        note,
        rings=rings,
        crosses=wrong if has_crosses else None,
    )
    # Where most classes are unknown, the true ones would make a grey picture.
    is_known = np.mean(classes.codes == UNLABELLED) <= 0.5
    paint = ByClass.of("true class", classes) if is_known else prediction
    outcome = Outcome(panel, paint, heatmaps=confusion_on_test(drawing, problem, predicted))
    if threshold is None or not has_a_threshold(problem):
        return outcome
    if (drawn := threshold_chart(problem, snapshot.output, threshold)) is None:
        return outcome
    chart, effect = drawn
    said = f"Drag the dot on the curve: {effect}."
    if threshold != EVEN_ODDS and problem.metric not in (Metric.AUC, Metric.AVERAGE_PRECISION):
        said += " The score and its curve stay at 0.50."
    return replace(outcome, charts=(chart,), footnote=said)


def confusion_on_test(
    drawing: Drawing, problem: Problem, predicted: Integers
) -> tuple[Heatmap, ...]:
    """A cell selects its nodes or graphs, or both ends of its edges."""
    test, names = problem.split.test, problem.classes.names
    if not len(test) or len(names) > _MOST_CONFUSED_CLASSES:
        return ()
    counts = confusion(problem.classes.codes[test], predicted[test], len(names))
    shares, colours = (
        counts / counts.sum(axis=1, keepdims=True).clip(1),
        palette.class_colours(len(names)),
    )
    nodes, cells = test, problem.classes.codes[test] * len(names) + predicted[test]
    if problem.pairs is not None:
        nodes, cells = problem.pairs[test].ravel(), cells.repeat(2)
    axes = ("predicted", "true")
    matrix = Heatmap("Confusion matrix", counts, shares, len(names), axes, colours, colours, "test")
    return (replace(matrix, members=Members(drawing, nodes, cells)),)


def regressed(drawing: Drawing, problem: Problem, snapshot: Snapshot, noun: str) -> Outcome:
    """The first target is painted on the graph. Several are charted in standard deviations."""
    assert problem.targets is not None
    names, true = list(problem.targets), problem.targets.to_numpy()
    centre, spread = np.nanmean(true, axis=0), np.nanstd(true, axis=0)
    paint = _true_values(problem.targets)
    prediction = predicted_values(problem.targets, snapshot.output)
    panel, shown = (
        Panel("Prediction", drawing, prediction, names[0]),
        problem.split.scored[:_MOST_DOTS],
    )
    if not len(shown):
        return Outcome(panel, paint)
    x, y, unit = true[shown], snapshot.output[shown], ""
    if len(names) > 1:
        x, y, unit = *((each - centre) / np.where(spread > 0, spread, 1) for each in (x, y)), ", σ"
    ends, colours = np.array([x.min(), x.max()]), palette.class_colours(len(names))
    limits = (float(ends[0] - 0.05 * np.ptp(ends)), float(ends[1] + 0.05 * np.ptp(ends)))
    dots = [
        Series(name if len(names) > 1 else "", colours[k], x[:, k], y[:, k], "dots")
        for k, name in enumerate(names)
    ]
    part = "test" if len(problem.split.test) else "labelled"
    is_all = len(shown) == len(problem.split.scored)
    title = f"{part.capitalize()} {noun}s" if is_all else f"{len(shown)} {part} {noun}s"
    diagonal = Series("", palette.MUTED, ends, ends, "dashed")
    chart = Chart(
        title, Axis(f"true{unit}", limits), Axis(f"predicted{unit}", limits), (diagonal, *dots)
    )
    return Outcome(panel, paint, (chart,))
