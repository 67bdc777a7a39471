"""A framework whose version or layout is unknown gets plain heap origins, and the tool says so once."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool

SOURCE = Path(__file__).parent / "programs/unknown_layouts.c"
LIBRARIES = {"TensorFlow": "libtensorflow_framework.so.3", "DALI": "libdali.so", "ExecuTorch": "libexecutorch.so"}


def notices(run, framework):
    return run.stderr.count(f"This version of {framework} is not recognised")


@pytest.fixture(scope="module")
def run():
    return run_tool(compile_program(SOURCE))


@pytest.mark.parametrize("framework", [*LIBRARIES, "ggml"])
def test_another_layout_is_mentioned_once(run, framework):
    assert notices(run, framework) == 1, run.stderr


def test_the_notice_says_that_recycled_memory_hides_bugs(run):
    messages = {notice["framework"]: notice["message"] for notice in run.records_of("notice")}
    assert [name for name in [*LIBRARIES, "ggml"] if "may be missed" not in messages[name]] == []
    assert "TF_ENABLE_ONEDNN_OPTS=0" in messages["TensorFlow"]


def test_the_origin_stays_the_heap_block(run):
    [finding] = run.findings
    assert finding.use_lines & marked(SOURCE, "USE")
    assert finding.origin_lines & marked(SOURCE, "ORIGIN")
    assert (finding.origin["kind"], finding.origin["offset"]) == ("heap", 20)


def test_a_library_without_the_symbols_is_mentioned_once(tmp_path):
    source = tmp_path / "other.c"
    source.write_text("int value = 1; int main(void) { return value - 1; }\n")
    libraries = [
        compile_program(source, flags=["-shared", "-fPIC", f"-Wl,-soname,{name}"], name=name)
        for name in LIBRARIES.values()
    ]
    run = run_tool("true", env={"LD_PRELOAD": ":".join(map(str, libraries))})
    assert [notices(run, framework) for framework in LIBRARIES] == [1, 1, 1], run.stderr
