import pytest

from gcnviz.errors import NoRoomError
from gcnviz.graphs.generators import grid
from gcnviz.settings import Settings
from gcnviz.sources.source import Source
from gcnviz.training import memory
from gcnviz.training.sweeps import sweep
from gcnviz.training.tasks import known
from gcnviz.training.tasks.known import trainer_for


def with_room_for(monkeypatch, size):
    monkeypatch.setattr(memory, "_claims", type(memory._claims)())
    monkeypatch.setattr(memory, "free_bytes", lambda: size)


def test_a_network_too_large_for_24_gb_is_refused_before_it_is_built(monkeypatch):
    with_room_for(monkeypatch, 24e9)
    monkeypatch.setattr(known, "Trainer", None)
    source = Source("grid", choices={"rows": 400, "columns": 400, "layers": 16, "hidden": 256})
    graph = source.load()
    with pytest.raises(NoRoomError, match=r"about 2\d\.\d GB.*narrower or shallower"):
        trainer_for(graph, source.settings(graph))


def test_what_one_visitor_may_need_is_not_given_to_another_until_it_is_let_go(monkeypatch):
    graph, settings = grid(10, 10), Settings()
    with_room_for(monkeypatch, 2 * memory.memory_needed(graph, settings))
    first = trainer_for(graph, settings)
    first.step()
    with pytest.raises(NoRoomError, match="other runs leave"):
        trainer_for(graph, settings)
    del first
    assert trainer_for(graph, settings).run.epoch == 0


def test_a_comparison_has_no_more_workers_than_fit(monkeypatch):
    with_room_for(monkeypatch, 3e9)
    counts, processes = [], sweep.processes
    monkeypatch.setattr(sweep, "processes", lambda n, **k: counts.append(n) or processes(n, **k))
    for each_needs in (1e8, 1e9, 1e10):
        with sweep.executor_for(8, each_needs=each_needs):
            pass
    assert counts == [8, 2, 1]


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        (
            "0::/pod/app\n",
            {
                "pod/app/memory.max": "max\n",
                "pod/memory.max": "5000\n",
                "pod/memory.current": "3000\n",
                "pod/memory.stat": "anon 2500\ninactive_file 500\n",
            },
        ),
        (  # Inside the container, its own group is the root.
            "5:cpu,cpuacct:/docker/f00\n4:memory:/docker/f00\n",
            {
                "memory/memory.limit_in_bytes": "5000\n",
                "memory/memory.usage_in_bytes": "3000\n",
                "memory/memory.stat": "total_inactive_file 500\n",
            },
        ),
    ],
)
def test_a_containers_limit_counts_and_its_cache_of_files_is_free(
    monkeypatch, tmp_path, membership, files
):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    assert memory.free_bytes() == 2500
