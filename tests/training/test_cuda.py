"""Training on a GPU, held against the CPU. Without one, these are skipped."""

from dataclasses import replace

import pytest
import torch
from numpy.testing import assert_allclose

import gcnviz
from gcnviz.errors import UserError
from gcnviz.settings.models import MODELS
from gcnviz.settings.poolings import POOLINGS
from gcnviz.sources.source import Source
from gcnviz.training.tasks.known import trainer_for

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA device")
SMALL_SET = {"graphs": 40, "side": 3}
CASES = [
    *(("homophily", {"model": name}) for name in MODELS),
    ("homophily", {"model": "sage", "aggregation": "max"}),
    ("homophily", {"metric": "balanced_accuracy", "inputs": "eigenvectors"}),
    *(("homophily", {"task": task}) for task in ("node-regression", "link-prediction")),
    ("homophily", {"task": "edge-classification"}),
    *(("regions", SMALL_SET | {"pooling": name}) for name in POOLINGS),
    ("regions", SMALL_SET | {"pooling": "diffpool", "model": "gat"}),
    ("regions", SMALL_SET | {"task": "graph-regression", "model": "gin"}),
]


def data_and_settings(name, choices):
    source = Source(name, choices=choices)
    data = source.load()
    return data, replace(source.settings(data), epochs=3, patience=0)


@pytest.mark.parametrize(("name", "choices"), CASES, ids=str)
def test_a_run_from_the_gpu_takes_the_same_next_step_there_and_on_the_cpu(name, choices):
    data, settings = data_and_settings(name, choices)
    begun = trainer_for(data, replace(settings, device="cuda"))
    begun.finish()
    losses = []
    for device in ("cuda", "cpu"):
        trainer = trainer_for(data, replace(settings, device=device, dropout=0))
        trainer.resume(begun.run.copy(), begun.checkpoint())
        trainer.step()
        losses.append(trainer.run.metrics[4].loss["train"])
    assert_allclose(*losses, rtol=2e-3)


def test_a_result_from_the_gpu_is_saved_and_predicts(tmp_path):
    result = gcnviz.train("homophily", device="cuda", epochs=20)
    result.save(tmp_path / "run.gcnviz")
    again = gcnviz.load_run(tmp_path / "run.gcnviz").predict("homophily")
    assert (again["predicted"] == result.predictions()["predicted"]).mean() > 0.99


def test_a_full_gpu_gives_a_sentence():
    data, settings = data_and_settings("grid", {"rows": 100, "columns": 100, "hidden": 1024})
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-3)
    try:
        with pytest.raises(UserError, match="GPU"):
            trainer_for(data, replace(settings, device="cuda"))
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
