"""What any of our networks must do, whatever its model or its pooling."""

import pickle
from copy import deepcopy

import torch
from torch.func import functional_call
from torch.testing import assert_close

from gcnviz.project.file import Project, project_bytes, read_project
from gcnviz.sources.files.file import File
from gcnviz.training.tasks.known import trainer_for


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


def assert_gradients_pass_gradcheck(network, arguments, read):
    """`read` takes the network's outputs to the tensors to check."""
    # With a bias of exactly 0, an empty cluster would sit on the kink of a ReLU.
    weights = {name: each + 0.01 for name, each in network.double().eval().named_parameters()}

    def outputs(*values):
        return read(functional_call(network, dict(zip(weights, values, strict=True)), arguments))

    assert torch.autograd.gradcheck(outputs, tuple(weights.values()), fast_mode=True)


def assert_behaves_as_a_torch_module(build, arguments):
    """`build` takes a generator, and the network's first output is its scores."""
    network, other = build(seeded(0)).eval(), build(seeded(1)).eval()
    scores, wanted = network(*arguments)[0], other(*arguments)[0]
    assert not torch.allclose(scores, wanted)
    assert_close(network(*arguments)[0], scores)
    assert not torch.allclose(network.train()(*arguments)[0], scores)

    network.eval()
    assert_close(functional_call(network, other.state_dict(), arguments)[0], wanted)
    for copy in (deepcopy(network), pickle.loads(pickle.dumps(network))):
        copy.load_state_dict(deepcopy(other.state_dict()), assign=True)
        assert_close((copy(*arguments)[0], network(*arguments)[0]), (wanted, scores))

    optimiser = torch.optim.SGD(network.parameters(), lr=1e-5)
    scores.square().sum().backward()
    optimiser.step()
    assert network(*arguments)[0].square().sum() < scores.square().sum()


def assert_a_saved_run_trains_on(data, settings):
    def stepped(trainer):
        torch.manual_seed(0)  # A plain nn.Dropout draws from torch's global generator.
        for _ in range(2):
            trainer.step()
        return trainer

    first = stepped(trainer_for(data, settings))
    saved = project_bytes(Project(data, settings, first.run, first.checkpoint()))
    project = read_project(File("run.gcnviz", saved))
    second = trainer_for(project.data, project.settings)
    second.resume(project.run, project.checkpoint)
    losses = [[sum(each.loss.values()) for each in stepped(t).run.metrics] for t in (first, second)]
    assert (len(set(losses[0])), losses[1]) == (5, losses[0])
