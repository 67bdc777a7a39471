"""The labels and tensors of undefgrind.h."""

from pathlib import Path

import pytest

from harness import INCLUDE, compile_program, marked, require_program, run_command, run_tool, valgrind

SOURCE = Path(__file__).parent / "programs/tensor_api.c"


@pytest.fixture(scope="module", params=["yes", "no"])
def run(request):
    return run_tool(compile_program(SOURCE), options=[f"--speculate={request.param}"])


def at(run, name):
    return run.finding_at(marked(SOURCE, f"USE {name}"))


def copied_into(finding):
    return [event["tensor"]["name"] for event in finding["history"] if "tensor" in event]


def test_recycled_memory_belongs_to_the_new_tensor(run):
    finding = at(run, "arena")
    expected = {"framework": "Mine", "name": "bias", "dtype": "float32", "shape": [4, 8], "unwritten": ["[3, :]"]}
    assert expected.items() <= finding.origin["tensor"].items()
    assert (finding.origin["kind"], finding.origin["index"]) == ("tensor", [3, 2])
    assert finding.origin_lines >= marked(SOURCE, "ORIGIN arena")


def test_the_record_outlives_the_tensor(run):
    finding = at(run, "gone")
    assert (finding.origin["tensor"]["name"], finding.origin["index"]) == ("late", [1, 1])
    assert finding.origin_lines >= marked(SOURCE, "ORIGIN gone")
    assert finding.copy_lines >= marked(SOURCE, "COPY gone")
    assert copied_into(finding) == ["twin"]


def test_taking_over_a_buffer_is_a_copy(run):
    finding = at(run, "taken")
    assert (finding.origin["tensor"]["name"], finding.origin["index"]) == ("blank", [3, 7])
    assert finding.copy_lines >= marked(SOURCE, "COPY taken")
    assert copied_into(finding) == ["weights"]


def test_released_memory_is_a_heap_block_again(run):
    finding = at(run, "released")
    assert "tensor" not in finding.origin
    assert finding.origin_lines >= marked(SOURCE, "ORIGIN released")


def test_dlpack(run):
    origin = at(run, "dlpack").origin
    assert (origin["tensor"]["name"], origin["tensor"]["dtype"], origin["index"]) == ("packed", "int16", [2, 3])
    assert not run.findings_at(marked(SOURCE, "USE between"))


def test_a_label_states_the_type(run):
    origin = at(run, "label").origin
    assert (origin["label"], origin["field"], origin["index"]) == ("headers", "header::checksum", [1])
    assert "label" not in at(run, "unlabelled").origin


def test_checking_elements_is_one_finding(run):
    assert at(run, "check")["kind"] == "ClientCheck"


def test_refused_calls_change_nothing(run):
    assert not run.findings_at(marked(SOURCE, "USE refused"))
    assert len(run.findings) == 8


def test_does_nothing_natively_or_under_another_tool():
    assert run_command(compile_program(SOURCE)).stdout == "not running\n"
    assert run_command(valgrind(), "-q", "--tool=none", compile_program(SOURCE)).stdout == "not running\n"


@pytest.mark.parametrize(
    "compiler",
    ["gcc -xc -std=c99", "gcc -xc -std=c99 -masm=intel", "gcc -xc -DNVALGRIND", "clang++ -xc++ -std=c++11"],
)
def test_the_header_compiles_alone_without_warnings(compiler):
    program, *flags = compiler.split()
    source = b"#include <undefgrind.h>\nint main(void) { int unset; return undefgrind_label(&unset, 4, 0, 0); }\n"
    warnings = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]
    run_command(require_program(program), *flags, *warnings, f"-I{INCLUDE}", "-c", "-o", "/dev/null", "-", stdin=source)
