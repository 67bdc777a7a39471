"""Installs the frameworks on first use, into $UNDEFGRIND_FRAMEWORKS or else build/frameworks.

    ENVIRONMENTS = {"torch": {"conda": ["pytorch-cpu"]}, "torch-wheel": {"pip": ["torch"]}}

    @pytest.fixture(scope="module", params=ENVIRONMENTS)
    def python(request, install):
        prefix = install(request.param, **ENVIRONMENTS[request.param])
        with forking_python(prefix / "bin/python", "torch") as python:
            yield python

An environment is installed again when its list of packages changes. Delete its folder to get newer versions.
"""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT, require_program

FOLDER = Path(os.environ.get("UNDEFGRIND_FRAMEWORKS", ROOT / "build/frameworks")).absolute()


def fill(prefix, conda, pip):
    if conda:
        action = "install" if (prefix / "conda-meta").exists() else "create"
        channel = ["--override-channels", "-c", "conda-forge"]
        subprocess.run([require_program("micromamba"), action, "-q", "-y", "-p", prefix, *channel, *conda], check=True)
    elif not (prefix / "bin/pip").exists():
        subprocess.run([sys.executable, "-m", "venv", prefix], check=True)
    if pip:
        subprocess.run([prefix / "bin/python", "-m", "pip", "install", "-q", *pip], check=True)


@pytest.fixture(scope="session")
def install():
    """A function that returns the prefix of an environment with these packages of conda-forge and of PyPI."""

    def install(name, conda=(), pip=()):
        FOLDER.mkdir(parents=True, exist_ok=True)
        prefix = FOLDER / name
        stamp, wanted = prefix / "installed", " ".join([*conda, "|", *pip])
        with open(FOLDER / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not stamp.exists() or stamp.read_text() != wanted:
                fill(prefix, conda, pip)
                stamp.write_text(wanted)
        return prefix

    return install


@pytest.fixture(scope="session")
def cuda_headers(install):
    """The include folder of NVIDIA's own packages."""
    prefix = install("cuda-headers", pip=["nvidia-cuda-runtime==13.0.*", "nvidia-cuda-crt==13.0.*"])
    [folder] = prefix.glob("lib/python*/site-packages/nvidia/cu13/include")
    return folder
