"""A runtime whose pool cannot be seen into gets a notice: in the log, the report file and the merged report."""

import json
import sys
from pathlib import Path

import pytest

from harness import ROOT, compile_program, marked, run_command, run_tool

SOURCE = Path(__file__).parent / "programs/hidden_pools.cpp"
SETTINGS = {"Arrow": "ARROW_DEFAULT_MEMORY_POOL=system", "ONNX Runtime": "enable_cpu_mem_arena"}


def frameworks_of(run):
    return sorted(notice["framework"] for notice in run.records_of("notice"))


def test_each_notice_gives_the_setting_once(tmp_path):
    run = run_tool(compile_program(SOURCE))
    run.assert_clean()
    assert frameworks_of(run) == sorted(SETTINGS)
    for notice in run.records_of("notice"):
        assert notice["kind"] == "hidden_pool"
        assert SETTINGS[notice["framework"]] in notice["message"]
    for name in ("first.jsonl", "second.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in run.records))
    merged = run_command(ROOT / "vgtool/python/undefgrind-report", tmp_path)
    for setting in SETTINGS.values():
        assert run.stderr.count(setting) == merged.stdout.count(setting) == 1


def test_arrows_setting_ends_its_notice():
    run = run_tool(compile_program(SOURCE), env={"ARROW_DEFAULT_MEMORY_POOL": "system"})
    assert frameworks_of(run) == ["ONNX Runtime"]


def test_a_pool_is_found_by_its_class_name():
    run = run_tool(compile_program(SOURCE, flags=["-DKNOWN", "-rdynamic"]))
    assert frameworks_of(run) == ["ONNX Runtime"]
    [finding] = run.findings
    assert finding.use_lines & marked(SOURCE, "USE")
    assert finding.origin_lines & marked(SOURCE, "ORIGIN")
    assert (finding.origin["kind"], finding.origin["size"], finding.origin["offset"]) == ("pool", 32, 20)


@pytest.mark.parametrize(("option", "allocator"), [("-B", "pymalloc"), ("-I", "malloc")])
def test_pythons_own_allocator_gets_a_notice(option, allocator):
    run = run_tool(sys.executable, "-S", option, "-c", "", env={"PYTHONMALLOC": allocator})
    [notice] = run.records_of("notice")
    assert (notice["kind"], notice["framework"]) == ("hidden_pool", "Python")
    assert "Set PYTHONMALLOC=malloc" in run.stderr


def test_python_on_malloc_gets_no_notice():
    assert not run_tool(sys.executable, "-S", "-c", "").records_of("notice")
