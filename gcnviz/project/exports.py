"""A snapshot's embeddings and predictions, as files for other programs."""

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from gcnviz.analysis.outcomes.mistakes import errors
from gcnviz.analysis.outcomes.thresholds import EVEN_ODDS, answers, has_a_threshold
from gcnviz.graphs.columns import UNLABELLED
from gcnviz.graphs.graph import Dataset, Floats, GraphSet, Integers, row_table
from gcnviz.sources.spreadsheets import as_text, table_bytes
from gcnviz.training.metrics import link_threshold
from gcnviz.training.problem import Problem
from gcnviz.training.snapshot import Snapshot, unseen_in


def embedding_csv(data: Dataset, embedding: Floats) -> bytes:
    units = pd.DataFrame(embedding).rename(columns=lambda k: f"unit {k + 1}")
    return table_bytes(pd.concat([_names(data), units], axis=1))


def coordinates_csv(data: Dataset, points: Floats) -> bytes:
    """The places in a picture. A map of a sample has none for the other points."""
    return table_bytes(_names(data).assign(x=points[:, 0], y=points[:, 1]).dropna(subset="x"))


def rows_of(data: Dataset, problem: Problem, snapshot: Snapshot, rows: Integers) -> pd.DataFrame:
    """Some nodes or graphs, by their numbers: what is predicted for each, and then its columns."""
    table, output = _names(data), snapshot.output
    if problem.pairs is None and output.size:
        if problem.targets is None:
            table["prediction"] = np.array(problem.classes.names)[output.argmax(axis=1)]
            table["confidence"] = softmax(output, axis=1).max(axis=1)
        else:
            table["prediction"] = output[:, 0]
        table["prediction"] = table["prediction"].mask(unseen_in(output))
        table["error"] = errors(problem, output)
    own = row_table(data).iloc[rows].set_axis(rows)
    return table.iloc[rows].join(own.rename(columns={name: f"{name} (column)" for name in table}))


def answers_table(
    data: Dataset, problem: Problem, output: Floats, threshold: float = EVEN_ODDS
) -> pd.DataFrame:
    """Each node or graph, what is predicted, and the probability of each class."""
    table = _names(data).rename(columns={"id": "node"})
    if problem.targets is not None:
        titles = [f"predicted {name}" for name in problem.targets]
        return table.join(pd.DataFrame(output, columns=titles if titles[1:] else ["predicted"]))
    table["predicted"] = np.array(problem.classes.names)[answers(problem, output, threshold)]
    return table.join(_by_class(problem, softmax(output, axis=1)))


def likeliest_first(table: pd.DataFrame, problem: Problem) -> pd.DataFrame:
    """Sort an `answers_table` by the value, the positive class, or else the likeliest class."""
    numbers = table.iloc[:, 1:].select_dtypes("number").to_numpy()
    if problem.targets is not None:
        keys = numbers[:, 0]
    else:
        keys = numbers[:, problem.positive] if has_a_threshold(problem) else numbers.max(axis=1)
    return table.iloc[np.argsort(-keys, kind="stable")]


def _by_class(problem: Problem, chances: Floats) -> pd.DataFrame:
    return pd.DataFrame(chances, columns=[f"p({name})" for name in problem.classes.names])


def predictions_csv(data: Dataset, problem: Problem, snapshot: Snapshot) -> bytes:
    return table_bytes(predictions_table(data, problem, snapshot))


def projector_vectors(embedding: Floats) -> bytes:
    return str(pd.DataFrame(embedding).to_csv(sep="\t", header=False, index=False)).encode()


def projector_metadata(data: Dataset, problem: Problem, snapshot: Snapshot) -> bytes:
    """TensorBoard splits at tabs and knows no quotes. With one column it wants no header."""
    table = _names(data)
    if problem.pairs is None and snapshot.output.size:
        table = predictions_table(data, problem, snapshot)
    elif not isinstance(data, GraphSet) and data.target:
        table["class"] = data.nodes[data.target].to_numpy()
    cells = table.astype("str").fillna("")
    rows = [cells.columns, *cells.to_numpy()] if cells.shape[1] > 1 else cells.to_numpy()
    lines = pd.DataFrame(rows).apply(
        lambda column: as_text(column.str.replace(r"[\t\r\n]", " ", regex=True))
    )
    return "".join("\t".join(row) + "\n" for row in lines.to_numpy()).encode()


def _names(data: Dataset) -> pd.DataFrame:
    return pd.DataFrame(
        {"graph": range(len(data))} if isinstance(data, GraphSet) else {"id": data.names}
    )


def predictions_table(data: Dataset, problem: Problem, snapshot: Snapshot) -> pd.DataFrame:
    """One row for each node, pair or graph. One that a recording has not seen has no answer."""
    table, output = _names(data), snapshot.output
    if problem.pairs is not None:
        problem = problem.at(snapshot)
    if problem.pairs is not None:
        table = pd.DataFrame(table["id"].to_numpy()[problem.pairs], columns=["source", "target"])
    table["split"] = problem.split.roles(len(table))
    if not output.size:
        return table
    if problem.targets is not None:
        for k, name in enumerate(problem.targets):
            table[f"true {name}"], table[f"predicted {name}"] = (
                problem.targets[name].to_numpy(),
                output[:, k],
            )
        return table
    names = problem.classes.names
    chances = (
        np.c_[expit(-output), expit(output)] if output.shape[1] == 1 else softmax(output, axis=1)
    )
    table["true"] = pd.Categorical.from_codes(problem.classes.codes, names)
    codes = np.where(unseen_in(output), UNLABELLED, chances.argmax(axis=1))
    table["predicted"] = pd.Categorical.from_codes(codes, names)
    table = pd.concat([table, _by_class(problem, chances)], axis=1)
    if problem.pairs is not None and output.shape[1] == 1:
        threshold = link_threshold(problem, output)
        table["predicted"] = pd.Categorical.from_codes(1 * (output[:, 0] > threshold), names)
        table["score"], table["threshold"] = output[:, 0], threshold
    return table
