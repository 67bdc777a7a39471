"""The user's tests, for test_lifetimes.py to run."""

import ctypes
import os

library = ctypes.CDLL(os.environ["STALE_LIBRARY"])


def test_clean():
    library._Z12used_storagev()


def test_destroyed():
    library._Z9destroyedv()
