"""The findings of --check=lifetime and --check=arguments in XML, in undefgrind-report and under pytest."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up import report
from readers import junit_outcomes, sarif_place, sarif_run

from harness import compile_program, launcher, marked, run_command

HERE = Path(__file__).parent
STALE = HERE.parent / "lifetime/programs/stale.cpp"
ARGUMENTS = HERE.parent / "lifetime/programs/arguments.c"
CHECKS = HERE / "suite/lifetime_checks.py"


def night(folder, source):
    path = folder / f"{source.stem}.jsonl"
    xml = ["--xml=yes", f"--xml-file={path.with_suffix('.xml')}"]
    run_command(launcher(), "--check=lifetime,arguments", f"--report-file={path}", *xml, compile_program(source))
    return path


def test_formats_and_baseline(tmp_path):
    baseline = f"--baseline={tmp_path}/baseline.json"
    reports = [night(tmp_path, STALE), night(tmp_path, ARGUMENTS)]
    report(reports[0], baseline, "--update-baseline", status=0)
    files = {name: tmp_path / name for name in ("sarif", "junit", "html")}
    outputs = [f"--{name}={path}" for name, path in files.items()]
    run = report(*reports, baseline, *outputs, f"--source-root={STALE.parent}", status=1)
    assert "8 new, 20 known, 0 fixed" in run.stdout
    assert list(junit_outcomes(files["junit"]).values()).count("Failure") == 8

    results = sarif_run(files["sarif"].read_text())["results"]
    assert {result["ruleId"] for result in results} == {"UninitArgument", "UninitReturn", "UninitCondition"}
    [returned] = [
        result for result in results if {sarif_place(result["locations"][0])} == marked(STALE, "USE returned")
    ]
    steps = [step["location"]["message"]["text"] for step in returned["codeFlows"][0]["threadFlows"][0]["locations"]]
    assert "Its life ended with the return" in steps
    page = files["html"].read_text()
    assert "life ended with its destructor" in page and "the parameter weight of take_int" in page

    errors = ElementTree.parse(tmp_path / "arguments.xml").findall("error")
    assert {error.findtext("kind") for error in errors} == {"UninitValue"}
    notes = [note.text for note in ElementTree.parse(tmp_path / "stale.xml").iter("auxwhat")]
    assert "The variable's life began again when its block was entered" in notes


@pytest.mark.slow
def test_a_test_that_reads_a_destroyed_object_fails(tmp_path):
    options = ["--undefgrind", f"--undefgrind-launcher={launcher()}", "--undefgrind-option=--check=lifetime"]
    command = sys.executable, "-m", "pytest", "-p", "undefgrind", "-p", "no:cacheprovider", "--assert=plain"
    (tmp_path / CHECKS.name).write_text(CHECKS.read_text())
    library = compile_program(STALE, flags=["-shared", "-fPIC"], name="libstale.so")
    environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "STALE_LIBRARY": library}
    run = run_command(*command, *options, CHECKS.name, cwd=tmp_path, env=environment, status=1)
    assert "1 failed, 1 passed" in run.stdout
    assert "Log::lines (int) was read after its object had been destroyed" in run.stdout
