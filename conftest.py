"""Settings shared by the unit tests, the doctests and nbval."""

import signal

import matplotlib.pyplot as plt
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

import kernelnotes as kn

IN_A_REAL_KERNEL = {"start", "04-composite-kernels"}

# By now matplotlib has its font cache, whose making a chapter's kernel would report.
plt.switch_backend("agg")

# The same examples on every run, and no verdict that depends on the clock.
settings.register_profile(
    "kernelnotes", derandomize=True, database=None, deadline=None, max_examples=40
)
settings.load_profile("kernelnotes")


def pytest_collectstart(collector):
    """Notebooks store plain text alone, so nbval has no richer form to compare."""
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("text/html", "text/markdown")


def pytest_ignore_collect(collection_path):
    """nbval runs a few notebooks in a real kernel. test_outputs.py runs them all."""
    if collection_path.suffix == ".ipynb":
        return collection_path.stem not in IN_A_REAL_KERNEL or None
    return None


@pytest.fixture
def two_threads():
    """`make test` gives BLAS one thread, and the package then starts no others."""
    with threadpool_limits(2, user_api="blas"):
        yield


@pytest.fixture
def ctrl_c():
    """Make Ctrl-C raise. A background job starts with the signal ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.fixture
def memory_limit():
    """`set_memory_limit`, undone after the test."""
    previous = kn.set_memory_limit(4)
    yield kn.set_memory_limit
    kn.set_memory_limit(previous)
