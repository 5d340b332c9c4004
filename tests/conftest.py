import os
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
torch.set_num_threads(1)
threadpool_limits(1)


@pytest.fixture(scope="session")
def shared():
    """The folder with `data/` and `graph-files/`, which are not part of the repository."""
    if not (folder := os.environ.get("GCNVIZ_TEST_DATA")):
        pytest.skip("GCNVIZ_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def data_dir(shared):
    return shared / "data"


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("GCNVIZ_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.delenv("GCNVIZ_DATA_DIR", raising=False)
    monkeypatch.delenv("GCNVIZ_PUBLIC_URL", raising=False)


@pytest.fixture(autouse=True)
def _own_main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as `__main__`, which a spawned process would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
