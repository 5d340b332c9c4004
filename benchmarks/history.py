"""The memory of a very long run, against what keeping every epoch would take."""

import psutil
from threadpoolctl import threadpool_limits

import gcnviz
from benchmarks.measuring import megabytes
from gcnviz.settings import Settings
from gcnviz.training.run import SNAPSHOT_BUDGET
from gcnviz.training.tasks.known import trainer_for

EPOCHS = 10_000


def run():
    trainer, process = trainer_for(gcnviz.load("cora"), Settings(epochs=EPOCHS)), psutil.Process()
    history, before, most = trainer.run, megabytes(process), 0
    print(f"\n{EPOCHS:,} epochs on Cora, with a budget of {SNAPSHOT_BUDGET / 1e6:.0f} MB")
    with threadpool_limits(1):
        while not trainer.is_finished:
            trainer.step()
            most = max(most, len(history.snapshots) * history.snapshots[0].size)
            if history.epoch in (EPOCHS // 10, EPOCHS // 2, EPOCHS):
                growth = megabytes(process) - before
                print(f"  epoch {history.epoch:6,}: the process has grown by {growth:.0f} MB")
    print(f"  snapshots took {most / 1e6:.0f} MB at most, and {len(history.snapshots)} are kept")
    print(f"  every epoch would take {EPOCHS * history.snapshots[0].size / 1e6:,.0f} MB")
