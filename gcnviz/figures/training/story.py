"""What a run is about, in a sentence for someone who has never seen one."""

from gcnviz.graphs.graph import Dataset, Graph, GraphSet
from gcnviz.settings import Task
from gcnviz.sources.catalogue.nouns import Nouns
from gcnviz.training.run import Run
from gcnviz.wording import counted


def story(run: Run, data: Dataset, nouns: Nouns) -> str:
    """It may hold the name of a user's column, and is not Markdown."""
    task, problem = run.settings.task, run.problem
    count = len(data) if isinstance(data, GraphSet) else data.node_count
    things, known = counted(count, nouns.thing), len(problem.split.train)
    if run.is_recorded:
        return f"What a network that was trained elsewhere made of {things}, epoch by epoch."

    reads_edges = run.settings.model_record.reads_edges
    network = "A graph convolutional network" if reads_edges else "An MLP, which is blind to edges,"
    answer = nouns.label
    if run.settings.target:
        answer = f"“{run.settings.target}”"
    if problem.targets is not None:
        answer = f"number “{', '.join(problem.targets)}”"
    if isinstance(data, GraphSet):
        return (
            f"{things}, each drawn as a point, {known:,} with a known {answer}. {network} "
            f"pools each one's nodes, and guesses the other {count - known:,}."
        )
    clues = _clues(data, nouns, reads_edges=reads_edges)
    if task is Task.LINK_PREDICTION:
        return f"{things}, with some of their edges hidden. {network} guesses those {clues}."
    if task is Task.EDGE_CLASSIFICATION:
        return (
            f"{things} and {counted(data.edge_count, 'edge')}, {known:,} of a known class. "
            f"{network} guesses each other edge's class from its two ends."
        )
    return (
        f"{things}, {known:,} with a known {answer}. "
        f"{network} guesses the other {count - known:,} {clues}."
    )


def _clues(graph: Graph, nouns: Nouns, *, reads_edges: bool) -> str:
    has_features = graph.features is not None or bool(graph.feature_columns)
    if not reads_edges:
        return f"from {nouns.features} alone" if has_features else "with nothing to go by"
    if has_features:
        return f"from {nouns.features} and {nouns.edges}, by message passing"
    return f"from {nouns.edges}, by message passing"
