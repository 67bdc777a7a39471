"""The suite's options. harness.py explains how to write a test."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "module_paths", "numpy_checks", "python_frames", "tensor_harness")

TESTS = Path(__file__).parent

# The other tests in frameworks/ install a framework first, or need CUDA's headers.
WITHOUT_INSTALLS = {"test_hidden_pools.py", "test_numpy.py", "test_unknown_frameworks.py", "test_unknown_layouts.py"}

# What --quick runs: a little of each step from an instruction to a report.
QUICK = {
    "events/test_memcheck_requests.py",
    "finding/test_findings.py",
    "finding/test_uses.py",
    "instrument/test_stack_moves.py",
    "memory/test_birth.py",
    "tensor/test_tensor_api.py",
}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only a selection that takes under a minute")
    parser.addoption("--frameworks", action="store_true", help="run all of tests/frameworks, installing what it needs")
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_ignore_collect(collection_path, config):
    if not collection_path.match("test_*.py"):
        return None
    needs_install = collection_path.parent == TESTS / "frameworks" and collection_path.name not in WITHOUT_INSTALLS
    is_not_quick = collection_path not in {TESTS / name for name in QUICK}
    return (
        (needs_install and not config.getoption("--frameworks"))
        or (is_not_quick and config.getoption("--quick"))
        or None
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
