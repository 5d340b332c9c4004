"""The contenders of "Does the graph help?", which all get the same splits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from gcnviz.errors import UserError
from gcnviz.graphs.features import given_features, has_features
from gcnviz.graphs.graph import Dataset, Floats, Graph
from gcnviz.settings import Inputs, Settings
from gcnviz.settings.models import GCN, LABEL_PROPAGATION, MLP, SAGE
from gcnviz.training.problem import Problem
from gcnviz.training.scores import Score, score_of_output, train_to_the_end
from gcnviz.training.tables.validation import problem_of, with_validation


class Reads(StrEnum):
    NOTHING = "nothing"
    TABLE = "table"
    GRAPH = "graph"
    BOTH = "both"


@dataclass(frozen=True)
class Contender:
    """A `baseline`, or else one of our models, which its `choices` of settings make."""

    name: str
    reads: Reads
    choices: dict[str, str] = field(default_factory=dict, compare=False)
    baseline: Callable[[Problem, csr_array], Floats] | None = None

    def __call__(self, data: Dataset, settings: Settings) -> Score:
        assert isinstance(data, Graph)
        graph, settings = with_validation(data, settings)
        if self.baseline is None:
            run = train_to_the_end(graph, settings).run
            return score_of_output(run.problem, run.chosen.output)
        problem = problem_of(graph, settings)
        with threadpool_limits(1):
            output = self.baseline(problem, given_features(graph, settings))
        return score_of_output(problem, output)


def contenders(data: Dataset, settings: Settings) -> list[Contender]:
    from gcnviz.training.tables.baselines import boosted_trees, linear, majority

    if not (isinstance(data, Graph) and settings.task.is_on_nodes):
        raise UserError(
            "Only what is predicted of nodes can be had from a table alone; choose such a task on "
            "Train, or another comparison."
        )

    def ours(name: str, reads: Reads, model: str) -> Contender:
        inputs = Inputs.IDENTITY if reads is Reads.GRAPH else Inputs.GIVEN
        return Contender(name, reads, {"model": model, "inputs": inputs})

    is_regression = settings.task.is_regression
    found = [
        Contender("mean" if is_regression else "majority", Reads.NOTHING, baseline=majority),
        Contender(
            f"{'ridge' if is_regression else 'logistic'} regression", Reads.TABLE, {}, linear
        ),
        Contender("boosted trees", Reads.TABLE, baseline=boosted_trees),
        ours("MLP", Reads.TABLE, MLP.name),
        ours("label propagation", Reads.GRAPH, LABEL_PROPAGATION.name),
        ours("GCN on the edges", Reads.GRAPH, GCN.name),
        ours("GCN", Reads.BOTH, GCN.name),
        ours("GraphSAGE", Reads.BOTH, SAGE.name),
    ]
    if is_regression:
        found = [each for each in found if each.choices.get("model") != LABEL_PROPAGATION.name]
    if not has_features(data, settings):
        found = [each for each in found if each.reads in (Reads.NOTHING, Reads.GRAPH)]
    return found
