import pytest
import submitit  # noqa: F401  Its import closes logging handlers. Within a test, that would close pytest's own capture.
import torch

from helpers import SHORT_MAZE, fit, walk


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has its own working folder, cache and seed, and can reach no dataset host."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LIT_HRL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("LIT_HRL_DATASET_URL", "unset://")
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    monkeypatch.setenv("MINARI_REMOTE", "unset://")
    torch.manual_seed(0)


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    torch.set_num_threads(1)  # the networks here are too small to gain from more


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return walk(tmp_path_factory.mktemp("data") / "walk.npz")


@pytest.fixture(scope="session")
def trained(tmp_path_factory, data):
    """The checkpoint of a tiny quickstart. Tests may add to its folder, but must not change what is there."""
    folder = tmp_path_factory.mktemp("trained") / "run"
    return fit(folder, "-c", "quickstart", *SHORT_MAZE, "--data.source", data, "--trainer.max_steps=6")
