"""Untouched settings on real tables, and whether the graph helps. They are in GCNVIZ_TABLES_DIR."""

import os
from collections import Counter
from pathlib import Path

from sklearn.metrics import roc_auc_score

import gcnviz
from gcnviz.training.scores import score_seed, summarize
from gcnviz.training.splits import seeds_of
from tests.tables import graph_help, public, with_shuffled_edges

SEEDS = 5
TARGETS = (("facebook", "page_type"), ("ENGB", "mature"), ("ENGB", "partner"))


def run():
    if not (folder := Path(os.environ.get("GCNVIZ_TABLES_DIR", ""))).name:
        print("tables: skipped, as GCNVIZ_TABLES_DIR is not set")
        return
    for name, target in TARGETS:
        graph, settings = public(folder, name, target=target)
        own = summarize(settings, [score_seed(graph, each) for each in seeds_of(settings, SEEDS)])
        chosen = dict(Counter(each.winner.title for each in own.choices))
        print(f"{name} {target}: {own.metric} {own.mean:.4f} ± {own.std:.4f}")
        print(f"  AUC {own.scores['auc']:.4f}, by {chosen}")
        _report(graph, settings)
        if name == "facebook":
            print("with its edges shuffled:")
            _report(with_shuffled_edges(graph), settings)
    for target in ("mature", "partner"):
        _carry_over(folder, target)


def _report(graph, settings):
    sentence, summaries = graph_help(graph, settings, SEEDS)
    for name, each in summaries.items():
        print(f"  {name}: {each.mean:.4f} ± {each.std:.4f}")
    print(f"  {sentence}")


def _carry_over(folder, target):
    old, new = ((folder / f"{n}_edges.csv", folder / f"{n}_target.csv") for n in ("ENGB", "PTBR"))
    predicted = gcnviz.train(*old, target=target).predict(*new)["p(True)"]
    score = roc_auc_score(gcnviz.load(*new).nodes[target] == "True", predicted)
    print(f"ENGB's model of {target} on PTBR: AUC {score:.3f}")
