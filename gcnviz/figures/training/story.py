"""What a run is about, in a sentence for someone who has never seen one."""

from gcnviz.graphs.features import has_features
from gcnviz.graphs.graph import Dataset, Graph, GraphSet, row_count
from gcnviz.settings import Inputs, Settings, Task
from gcnviz.settings.models import GAT, GCN, LABEL_PROPAGATION, MLP
from gcnviz.sources.catalogue.nouns import Nouns
from gcnviz.training.inputs import inputs_of
from gcnviz.training.run import Run
from gcnviz.wording import counted

_NETWORKS = {
    GCN.name: "A graph convolutional network",
    GAT.name: "A graph attention network",
    MLP.name: "An MLP, which is blind to edges,",
    LABEL_PROPAGATION.name: "Label propagation",
}
_INPUTS = {Inputs.DEGREE: "their degrees", Inputs.RANDOM: "random numbers"}


def story(run: Run, data: Dataset, nouns: Nouns) -> str:
    """It may hold the name of a user's column, and is not Markdown."""
    task, problem = run.settings.task, run.problem
    count = row_count(data)
    things, known = counted(count, nouns.thing), len(problem.split.train)
    if run.news_at is not None:
        return f"What your script's network makes of {things}, epoch by epoch, as it trains."
    if run.is_recorded:
        return f"What a network that was trained elsewhere made of {things}, epoch by epoch."

    model = run.settings.model_record
    network = _NETWORKS.get(model.name, f"The {model.title} model")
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
    clues = _clues(data, nouns, run.settings)
    if task is Task.LINK_PREDICTION:
        return f"{things}, with some of their edges hidden. {network} guesses those {clues}."
    if task is Task.EDGE_CLASSIFICATION:
        return (
            f"{things} and {counted(data.edge_count, 'edge')}, {known:,} of a known class. "
            f"{network} guesses each other edge's class from its two ends."
        )
    if not data.follows_papers:  # The user knows more labels than the network is taught.
        taught = f"is taught the {answer} of {known:,}"
        return f"{things}. {network} {taught}, and guesses the rest {clues}."
    return (
        f"{things}, {known:,} with a known {answer}. "
        f"{network} guesses the other {count - known:,} {clues}."
    )


def _clues(graph: Graph, nouns: Nouns, settings: Settings) -> str:
    own = _INPUTS.get(inputs_of(settings), "")
    if settings.inputs.has_features and has_features(graph, settings):
        own = nouns.features
    if not settings.model_record.has_weights:
        return f"from {nouns.edges}. It learns nothing: in each epoch the labels spread one hop"
    if not settings.model_record.reads_edges:
        return f"from {own} alone" if own else "with nothing to go by"
    clues = f"{own} and {nouns.edges}" if own else nouns.edges
    return f"from {clues}, by message passing"
