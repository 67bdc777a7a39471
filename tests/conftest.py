"""The suite's options. harness.py explains how to write a test."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "numpy_checks", "python_frames", "tensor_harness")

FRAMEWORKS = Path(__file__).parent / "frameworks"


def pytest_addoption(parser):
    parser.addoption("--frameworks", action="store_true", help="also run tests/frameworks, installing what it needs")
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_ignore_collect(collection_path, config):
    return True if collection_path == FRAMEWORKS and not config.getoption("--frameworks") else None


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
