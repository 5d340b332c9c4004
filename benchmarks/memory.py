"""The memory that the guard sets aside for a network, against what training it really takes."""

import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import psutil

from benchmarks.measuring import megabytes
from gcnviz.sources.source import Source
from gcnviz.training.memory import memory_needed
from gcnviz.training.tasks.known import trainer_for

GRID = {"rows": 200, "columns": 200}
CASES = [
    {"layers": 16, "hidden": 128},
    {"layers": 8, "hidden": 128, "dropout": 0.5, "residual": True},
    {"layers": 2, "hidden": 512},
    {"layers": 4, "hidden": 128, "model": "sage", "aggregation": "max"},
    {"layers": 4, "hidden": 128, "model": "gin", "dropout": 0.5},
    {"layers": 3, "hidden": 32, "model": "gat"},
    {"layers": 3, "hidden": 128, "model": "chebyshev", "order": 6},
    {"layers": 2, "hidden": 256, "task": "link-prediction"},
]


def estimate_and_peak(choices):
    """In megabytes, over eight epochs."""
    source = Source("grid", choices=GRID | choices)
    data, process, is_over = source.load(), psutil.Process(), threading.Event()
    settings, sizes = source.settings(data), [megabytes(process)]

    def sample():
        while not is_over.wait(0.005):
            sizes.append(megabytes(process))

    threading.Thread(target=sample).start()
    trainer = trainer_for(data, settings)
    for _ in range(8):
        trainer.step()
    is_over.set()
    return memory_needed(data, settings) / 1e6, max(sizes) - sizes[0]


def run():
    print("\nMegabytes to train on a grid of 40,000 nodes: set aside, and taken")
    for choices in CASES:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            estimate, peak = pool.submit(estimate_and_peak, choices).result()
        said = " ".join(f"{name}={value}" for name, value in choices.items())
        print(f"  {said:56}{estimate:7,.0f}{peak:7,.0f}  {estimate / peak:.2f} times")
