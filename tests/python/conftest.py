import os
import shlex
import shutil
from pathlib import Path

import pytest

from harness import ROOT, launcher


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """An environment whose PATH has undefgrind and undefgrind-report."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "undefgrind").write_text(f'#!/bin/sh\nexec {shlex.quote(str(launcher()))} "$@"\n')
    (folder / "undefgrind").chmod(0o755)
    (folder / "undefgrind-report").symlink_to(ROOT / "scripts/report")
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


@pytest.fixture
def copy_of(tmp_path):
    """Copies one of the projects in this folder."""
    return lambda name, to="project": shutil.copytree(Path(__file__).parent / name, tmp_path / to)
