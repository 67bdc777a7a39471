"""--check=lifetime finds stale objects, names them and their events, and leaves correct code alone."""

from functools import cache
from pathlib import Path

import pytest

from harness import BUILDS, compile_program, marked, places, run_command, run_tool

STALE = Path(__file__).parent / "programs/stale.cpp"
LATE = Path(__file__).parent / "programs/late.cpp"
CORRECT = Path(__file__).parent / "programs/correct.cpp"

# The marker, the event, the field, and the variable where one must be named.
IN_EVERY_BUILD = [
    ("destroyed", "destructor", "Log::lines", None),
    ("virtual_base", "destructor", "Shared::owners", None),
    ("destroyed_variable", "destructor", "Log::lines", None),
    ("returned", "return", "Limits::high", "at_once"),
]
UNOPTIMISED = [
    ("library_member", "destructor", "Session::name", "session"),
    ("in_vector", "placement_new", "InVector::rank", "queue"),
    ("resized", "placement_new", "Resized::rank", "queue"),
    ("in_buffer", "placement_new", "InBuffer::rank", "buffer"),
    ("in_global", "placement_new", "InGlobal::rank", "global_buffer"),
    ("over_a_variable", "placement_new", "Renewed::rank", "state"),
    ("in_array", "placement_new", "InArray::rank", None),
    ("in_realigned_frame", "placement_new", "Aligned::rank", "line"),
    ("in_arena", "placement_new", "InArena::rank", None),
    ("pooled", "placement_new", "Pooled::rank", None),
    ("with_no_constructor", "placement_new", "Plain::rank", None),
    ("loop_body", "scope", "Plain::rank", "entry"),
    ("block_that_starts_with_a_loop", "scope", None, "found"),
    ("body_of_do", "scope", None, "width"),
    ("after_a_call", "return", "Limits::high", "overwritten"),
    ("in_a_leaf", "return", "Limits::low", "in_red_zone"),
]


def cases_of(build):
    return IN_EVERY_BUILD + UNOPTIMISED * build.endswith("O0")


@cache
def stale_run(build, *options):
    return run_tool(compile_program(STALE, build=build), options=["--check=lifetime", *options])


@pytest.mark.parametrize(
    ("build", "case"),
    [pytest.param(build, case, id=f"{build}-{case[0]}") for build in BUILDS for case in cases_of(build)],
)
def test_names_the_member_and_the_event(build, case):
    marker, event, field, variable = case
    origin = stale_run(build).finding_at(marked(STALE, f"USE {marker}")).origin
    assert (origin["lifetime"]["event"], origin.get("field"), origin["certain"]) == (event, field, True)
    assert variable in (None, origin.get("variable"))
    [(file, line)] = marked(STALE, f"EVENT {marker}")
    # A block's first instruction may belong to its declaration or to its first statement.
    slack = range(-1, 2) if event == "scope" else [0]
    assert places(origin["lifetime"]) & {(file, line + distance) for distance in slack}


@pytest.mark.parametrize("build", BUILDS)
def test_finds_nothing_else(build):
    assert len(stale_run(build).findings) == len(cases_of(build))


@pytest.mark.parametrize("option", ["--speculate=no", "--fast-code=no"])
def test_finds_the_same_on_the_slow_paths(option):
    def messages(run):
        return [finding["message"] for finding in run.findings]

    assert messages(stale_run("gcc-O0", option)) == messages(stale_run("gcc-O0"))


@pytest.mark.parametrize("build", BUILDS)
def test_finds_the_same_in_hot_code(build):
    program = compile_program(LATE, build=build)
    cold, hot = (run_tool(program, options=["--check=lifetime,arguments", f"--hot-after={runs}"]) for runs in (1000, 1))
    for event in ["destructor", "return"] + ["scope", "placement_new"] * build.endswith("O0"):
        assert hot.finding_at(marked(LATE, f"USE {event}")).origin["lifetime"]["event"] == event
    assert [finding["use"].get("parameter") for finding in hot.findings][-1] == "weight"
    assert [finding["text"] for finding in hot.findings] == [finding["text"] for finding in cold.findings]


def test_says_what_happened():
    run = stale_run("gcc-O0")
    for marker, message in [
        ("destroyed", "Log::lines (int) was read after its object had been destroyed"),
        ("in_vector", "InVector::rank (int) was read before it was initialised in reused storage"),
        ("loop_body", "Plain::rank (int) was read before it was initialised in this run of its block"),
        ("returned", "Limits::high (long) was read after its function had returned"),
    ]:
        finding = run.finding_at(marked(STALE, f"USE {marker}"))
        assert finding["message"] == message
        assert "/origin/lifetime" in [note.get("at") for note in finding["notes"]]
    assert run.finding_at(marked(STALE, "USE in_vector")).origin["constructor"]["name"] == "InVector::InVector(int)"
    assert "the 4-byte stack variable journal (Log)" in run.finding_at(marked(STALE, "USE destroyed_variable"))["text"]


@pytest.mark.parametrize("build", BUILDS)
def test_correct_code_is_clean(build):
    run = run_tool(compile_program(CORRECT, build=build), options=["--check=lifetime,arguments"])
    run.assert_clean()
    assert run.stdout.endswith("done\n")


def test_code_that_the_compiler_adds_makes_no_finding_and_hides_none():
    flags = ["--coverage", "-fstack-protector-all", "-fPIC", "-fno-plt"]
    run_tool(
        compile_program(CORRECT, build="gcc-O0", flags=flags), options=["--check=lifetime,arguments"]
    ).assert_clean()
    run = run_tool(compile_program(STALE, build="gcc-O0", flags=flags), options=["--check=lifetime"])
    assert len(run.findings) == len(cases_of("gcc-O0"))


def test_a_default_run_sees_no_event():
    run = run_tool(compile_program(STALE))
    assert not [finding for finding in run.findings if "lifetime" in finding.origin]
    assert not run.findings_at(marked(STALE, "USE destroyed") | marked(STALE, "USE in_vector"))


def test_code_with_no_debug_information_is_left_alone_with_a_notice(tmp_path):
    stripped = tmp_path / "stripped"
    run_command("objcopy", "--strip-debug", compile_program(STALE), stripped)
    run = run_tool(stripped, options=["--check=lifetime"])
    assert not [finding for finding in run.findings if "lifetime" in finding.origin]
    [notice] = run.records_of("notice")
    assert notice["kind"] == "no_debug_information"
    assert f"{stripped} has no debug information, so --check=lifetime leaves its code alone" in run.stderr
    assert not stale_run("gcc-O0").records_of("notice")


def test_each_suppression_hides_its_own_finding_and_no_other(tmp_path):
    findings = stale_run("gcc-O0").findings
    entries = tmp_path / "half.supp"
    entries.write_text("".join(finding["suppression"] for finding in findings[::2]))
    left = stale_run("gcc-O0", f"--suppressions={entries}").findings
    assert [finding["fingerprint"] for finding in left] == [finding["fingerprint"] for finding in findings[1::2]]
