"""pytest --undefgrind. Python starts slowly under the tool, so each session checks many things."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up import report

from harness import compile_program, launcher, run_command

HERE = Path(__file__).parent
OUTCOMES = {
    "test_first": ("failure", "conn::retries"),
    "test_clean": None,
    "test_same_cause": ("failure", "conn::retries"),
    "test_other_cause": ("failure", "conn::timeout"),
    "test_fails_anyway": ("failure", "its own failure"),
    "test_setup": ("failure", "conn::retries"),
    "test_teardown": ("error", "conn::retries"),
    "test_skips_too_late": ("failure", "conn::retries"),
    "test_xfail": ("failure", "conn::retries"),
    "test_fork": ("failure", "conn::timeout"),
    "test_program": ("failure", "In child process"),
    "test_unittest": ("failure", "conn::retries"),
    "test_clean_at_last": None,
}


@pytest.fixture
def session(copy_of):
    suite = copy_of("suite", to="a 100% suite")

    def session(*arguments, status, under=(), module="checks.py"):
        environment = {
            "LIBRARY": compile_program(HERE / "suite/library.c", flags=["-shared", "-fPIC"]),
            "PROGRAM": compile_program(HERE / "runners/conn.c", flags=["-DFORGET"]),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        plugins = "-p", "undefgrind", "-p", "no:cacheprovider", "--assert=plain"
        command = *under, sys.executable, "-m", "pytest", *plugins, module, *arguments
        return run_command(*command, cwd=suite, env=environment, status=status, timeout=900)

    session.folder = suite
    return session


@pytest.mark.parametrize("workers", [(), ("-p", "xdist", "-n", "2")], ids=["alone", "xdist"])
def test_each_test_answers_for_its_findings(session, workers):
    options = "--undefgrind-reports=kept", "--undefgrind-option=--trace-children=yes", "--junitxml=junit.xml"
    run = session("--undefgrind", *options, *workers, status=1)
    cases = {case.get("name"): case for case in ElementTree.parse(session.folder / "junit.xml").iter("testcase")}
    assert cases.keys() == OUTCOMES.keys()
    for name, expected in OUTCOMES.items():
        assert [result.tag for result in cases[name]] == list(expected[:1] if expected else []), name
        assert not expected or expected[1] in cases[name][0].text, name
    assert "conn::retries" not in cases["test_other_cause"][0].text
    assert "conn::retries" in run.stdout.partition("its own failure")[2].partition("- undefgrind -")[2]
    assert "conn::flags" in run.stdout.partition("findings outside any test")[2]

    records = [
        json.loads(line) for file in session.folder.glob("kept/*.jsonl") for line in file.read_text().splitlines()
    ]
    assert {"checks.py::test_first", "checks.py::test_same_cause"} <= {record.get("test") for record in records}

    if not workers:
        check_that_a_baseline_excuses_them(session)


def check_that_a_baseline_excuses_them(session):
    report("kept", "--baseline=baseline.json", "--update-baseline", cwd=session.folder, status=0)
    run = session("--undefgrind", "--undefgrind-baseline=baseline.json", "-k", "first or same or fork", status=0)
    assert "3 passed" in run.stdout and run.stderr == ""


@pytest.mark.slow
def test_a_baseline_excuses_only_its_own_findings(session):
    session("--undefgrind", "--undefgrind-reports=kept", "-k", "first", status=1)
    report("kept", "--baseline=baseline.json", "--update-baseline", cwd=session.folder, status=0)
    run = session("--undefgrind", "--undefgrind-baseline=baseline.json", "-k", "first or other", status=1)
    assert "1 failed, 1 passed" in run.stdout and "FAILED checks.py::test_other_cause" in run.stdout


@pytest.mark.slow
def test_bounds_of_arrays(session):
    options = "--undefgrind", "--undefgrind-option=--check=bounds"
    run = session(*options, "--undefgrind-reports=kept", module="bounds_checks.py", status=1)
    assert "2 failed, 1 passed" in run.stdout and "outside any test" not in run.stdout
    assert 'A write to element [30, 0], past the end of tensor "weights"' in run.stdout
    assert (
        'Element [1, 2] of tensor "scratch" (NumPy, float32, shape [30, 40]) was read after it was freed' in run.stdout
    )
    report("kept", "--baseline=baseline.json", "--update-baseline", cwd=session.folder, status=0)
    assert (
        "3 passed"
        in session(*options, "--undefgrind-baseline=baseline.json", module="bounds_checks.py", status=0).stdout
    )


@pytest.mark.slow
def test_suppressed_findings_pass(session):
    (session.folder / "known.supp").write_text("{\n known\n undefgrind:Any\n field:conn::*\n ...\n fun:use_*\n}\n")
    (session.folder / "pytest.ini").write_text("[pytest]\nundefgrind_options = --suppressions=known.supp\n")
    run = session("--undefgrind", "-k", "first or clean", status=0)
    assert "3 passed" in run.stdout and run.stderr == ""


@pytest.mark.slow
def test_a_finding_in_an_import_fails_a_session_that_the_user_put_under_the_tool(session):
    run = session("--undefgrind", "-k", "clean", under=[launcher(), "-q"], status=1)
    assert "2 passed" in run.stdout and "conn::flags" in run.stdout


def test_without_the_option_nothing_changes(session):
    assert "3 passed" in session("-k", "first or clean", status=0).stdout


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--undefgrind-launcher=./gone", "cannot find the program ./gone"),
        ("--undefgrind-option=--suppressions=gone.supp", "gone.supp"),
        ("--undefgrind-option=--report-file=x", "use --undefgrind-reports"),
        ("--undefgrind-baseline=gone.json", "no such baseline"),
        ("--undefgrind-launcher=true", "no report was written"),
    ],
)
def test_a_tool_that_does_not_run_is_no_pass(session, option, message):
    run = session("--undefgrind", option, status=None)
    assert run.returncode != 0 and message in run.stderr
