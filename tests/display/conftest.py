import pytest
from ipywidgets import CallbackDispatcher


@pytest.fixture(autouse=True)
def clicks_raise(monkeypatch):
    """ipywidgets only logs what a button's handler raises, which would let a broken click pass."""
    monkeypatch.setattr(CallbackDispatcher, "__call__", lambda self, *args: [call(*args) for call in self.callbacks])


@pytest.fixture(autouse=True)
def saves_land_in_a_scratch_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
