"""The user's tests, for test_pytest_plugin.py to run."""

import ctypes
import os
import subprocess
import unittest

import pytest

library = ctypes.CDLL(os.environ["LIBRARY"])
library.use_flags()


@pytest.fixture
def bad_setup():
    library.use_retries()


@pytest.fixture
def bad_teardown():
    yield
    library.use_retries()


def test_first():
    library.use_retries()


def test_clean():
    pass


def test_same_cause():
    library.use_retries()


def test_other_cause():
    library.use_timeout()


def test_fails_anyway():
    library.use_retries()
    raise ValueError("its own failure")


def test_setup(bad_setup):
    pass


def test_teardown(bad_teardown):
    pass


def test_skips_too_late():
    library.use_retries()
    pytest.skip()


@pytest.mark.xfail
def test_xfail():
    library.use_retries()
    raise ValueError


def test_fork():
    if not (child := os.fork()):
        library.use_timeout()
        os._exit(0)
    os.waitpid(child, 0)


def test_program():
    subprocess.run([os.environ["PROGRAM"]], check=True)


class Old(unittest.TestCase):
    def test_unittest(self):
        library.use_retries()


def test_clean_at_last():
    pass
