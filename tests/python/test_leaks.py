"""Leaks in undefgrind-report and under pytest."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up import report
from readers import junit_outcomes, sarif_place, sarif_run

from harness import compile_program, launcher, marked, run_command

HERE = Path(__file__).parent
STEPS = HERE.parent / "leaks/programs/steps.cpp"
CHECKS = HERE / "suite/leak_checks.py"


def night(folder, *steps):
    path = folder / "report.jsonl"
    run_command(launcher(), "--check=leaks", f"--report-file={path}", compile_program(STEPS), *steps)
    return path


def test_formats_and_baseline(tmp_path):
    baseline = f"--baseline={tmp_path}/baseline.json"
    report(night(tmp_path, "10"), baseline, "--update-baseline", status=0)
    files = {name: tmp_path / name for name in ("sarif", "junit", "html", "markdown")}
    outputs = [f"--{name}={path}" for name, path in files.items()]
    run = report(night(tmp_path, "99", "7", "tensor"), baseline, *outputs, f"--source-root={STEPS.parent}", status=1)
    assert "1 new, 1 known, 0 fixed" in run.stdout

    sarif = sarif_run(files["sarif"].read_text())
    new = sarif["results"][0]
    assert [result["baselineState"] for result in sarif["results"]] == ["new", "unchanged"]
    assert {sarif_place(new["locations"][0])} == marked(STEPS, "tensor's block")
    rule = sarif["tool"]["driver"]["rules"][new["ruleIndex"]]
    assert (rule["id"], rule["properties"]["tags"][-1]) == ("Leak_DefinitelyLost", "external/cwe/cwe-401")
    assert sorted(junit_outcomes(files["junit"]).values()) == ["Failure", "Passed", "Skipped"]
    page = files["html"].read_text()
    assert "bias &lt;&amp;&gt;" in page and "<b>Allocated</b>" in page and "<figure" not in page
    assert "shape [4, 6]" in files["markdown"].read_text().replace("\\", "")


def run_pytest(folder, *arguments, status):
    options = ["--undefgrind", f"--undefgrind-launcher={launcher()}", "--undefgrind-option=--check=leaks"]
    command = sys.executable, "-m", "pytest", "-p", "undefgrind", "-p", "no:cacheprovider", "--assert=plain"
    (folder / CHECKS.name).write_text(CHECKS.read_text())
    environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return run_command(*command, *options, CHECKS.name, *arguments, cwd=folder, env=environment, status=status)


def test_each_test_answers_for_its_leaks(tmp_path):
    run = run_pytest(tmp_path, "--junitxml=junit.xml", "--undefgrind-reports=reports", "-k", "not array", status=1)
    cases = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    outcomes = {case.get("name"): [child.tag for child in case] for case in cases}
    assert outcomes == {"test_clean": [], "test_leak": ["failure"], "test_teardown": ["error"], "test_after": []}
    assert "1,234 (+1,234) bytes in 1 (+1) blocks are definitely lost" in run.stdout
    assert "777 (+777) bytes" in run.stdout.split("findings outside any test")[1]


@pytest.mark.slow
def test_an_array_has_its_shape_and_line_and_a_baseline_accepts_it(tmp_path):
    run_pytest(tmp_path, "--undefgrind-reports=reports", "-k", "array", status=1)
    records = [json.loads(line) for path in tmp_path.glob("reports/*") for line in path.read_text().splitlines()]
    origin, other = [record["origin"] for record in records if "tensor" in record.get("origin", {})]
    assert (other["tensor"]["name"], other["tensor"]["shape"]) == ("table", [50, 60])
    assert origin["tensor"] == {"framework": "NumPy", "name": "weights", "dtype": "float32", "shape": [30, 40]}
    assert origin["type"] == "numpy.ndarray"
    frame = origin["python_stack"][0]
    assert {(Path(frame["file"]).name, frame["line"])} == marked(CHECKS, "array")

    report(tmp_path / "reports", f"--baseline={tmp_path}/baseline.json", "--update-baseline", status=0)
    run = run_pytest(tmp_path, "--undefgrind-baseline=baseline.json", "-k", "array", status=0)
    assert "undefgrind:" not in run.stderr
