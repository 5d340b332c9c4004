import pytest

from tests.nn import toys


@pytest.fixture(autouse=True)
def _with_toys(monkeypatch):
    toys.register(monkeypatch.setitem)
