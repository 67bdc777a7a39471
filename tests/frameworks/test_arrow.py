"""The memory pools of PyArrow's wheels. The default is mimalloc in the newer one, and jemalloc in the older."""

from pathlib import Path

import pytest

from harness import marked, output_of, run_tool

SCRIPT = Path(__file__).parent / "programs/arrow_kinds.py"


@pytest.fixture(scope="module", params=["27.0.0", "17.0.0"])
def python(request, install):
    return install(f"pyarrow-{request.param}", pip=[f"pyarrow=={request.param}", "numpy"]) / "bin/python"


@pytest.fixture(scope="module")
def run(python):
    return run_tool(python, SCRIPT, timeout=900)


@pytest.mark.parametrize(("marker", "offset"), [("recycled", 200), ("grown", 800), ("jemalloc", 8)])
def test_a_buffer_is_fresh(run, marker, offset):
    finding = run.finding_at(marked(SCRIPT, f"USE {marker}"))
    assert finding.origin_lines & marked(SCRIPT, f"ORIGIN {marker}")
    assert (finding.origin["kind"], finding.origin["offset"]) == ("pool", offset)


def test_kernels_and_files_with_nulls_are_clean(python, run):
    assert len(run.findings) == 3, run.stderr
    assert not run.records_of("notice")
    assert run.stdout.splitlines()[-5:] == output_of(python, SCRIPT).splitlines()[-5:]
