"""The recipes of docs/nightly.md, each with the real runner, on a project with one good test and one bad."""

import json
import re
import shutil
from xml.etree import ElementTree

import yaml
from made_up import report
from readers import sarif_place, sarif_run

from harness import ROOT, require_program, run_command

WORKFLOW = ROOT / "examples/nightly/github-actions.yml"
TOOL = "undefgrind -q --error-exitcode=1"


def test_ctest(copy_of, installed):
    project = copy_of("runners")
    launcher = shutil.which("undefgrind", path=installed["PATH"])
    options = "-DCMAKE_BUILD_TYPE=Debug", "-DMEMORYCHECK_TYPE=Valgrind", f"-DMEMORYCHECK_COMMAND={launcher}"
    run_command(require_program("cmake"), "-B", "build", *options, cwd=project)
    run_command("cmake", "--build", "build", cwd=project)

    run = run_command("ctest", "-T", "memcheck", cwd=project / "build")
    assert "Uninitialized Memory Conditional - 1" in run.stdout
    [dashboard] = project.glob("build/Testing/*/DynamicAnalysis.xml")
    tests = ElementTree.parse(dashboard).findall("DynamicAnalysis/Test")
    assert {test.findtext("Name"): test.findtext("Results/Defect") for test in tests} == {"bad": "1"}
    assert "conn::retries" in (project / "build/Testing/Temporary/MemoryChecker.2.log").read_text()

    strict = {"VALGRIND_OPTS": "--error-exitcode=1"}
    run = run_command("ctest", "-T", "memcheck", cwd=project / "build", env=strict, status=16)
    assert "1 tests failed out of 2" in run.stdout and "2 - bad (Failed)" in run.stdout


def test_meson(copy_of, installed):
    project = copy_of("runners")
    require_program("ninja")
    run_command(require_program("meson"), "setup", "build", cwd=project)
    run_command("meson", "test", "-C", "build", f"--wrap={TOOL}", "-t", "20", cwd=project, env=installed, status=1)
    [log] = project.glob("build/meson-logs/testlog*.json")
    results = {test["name"]: test for test in map(json.loads, log.read_text().splitlines())}
    assert (results["good"]["result"], results["bad"]["result"]) == ("OK", "FAIL")
    assert "conn::retries" in results["bad"]["stderr"]


def test_automake(copy_of, installed):
    project = copy_of("runners")
    run_command("autoreconf", "-i", cwd=project)
    run_command("./configure", "CFLAGS=-g", cwd=project)
    run = run_command("make", "check", f"LOG_COMPILER={TOOL}", cwd=project, env=installed, status=2)
    assert re.findall(r"(?m)^(?:PASS|FAIL): \w+", run.stdout) == ["PASS: good", "FAIL: bad"]
    assert "conn::retries" in (project / "bad.log").read_text()


def test_the_workflow_passes_actionlint():
    program = shutil.which("actionlint") or ROOT / "build/actionlint/bin/actionlint"
    if not shutil.which(program):
        where = "-p", ROOT / "build/actionlint", "--override-channels", "-c", "conda-forge"
        run_command(require_program("micromamba"), "create", "-qy", *where, "actionlint")
    run_command(program, WORKFLOW)


def test_the_workflows_commands(copy_of, tmp_path):
    """Runs its `run` steps in two shards. Renaming a folder stands in for the artifacts."""
    project = copy_of("runners")
    (project / "third_party").mkdir()
    (project / "third_party/undefgrind").symlink_to(ROOT)
    (project / "shards").mkdir()
    shutil.copy(WORKFLOW.with_name("undefgrind-baseline.json"), project)
    workflow = yaml.safe_load(WORKFLOW.read_text())
    assert workflow["jobs"]["check"]["strategy"]["matrix"]["shard"] == [*range(1, workflow["env"]["SHARDS"] + 1)]

    def run_job(name, status=0, **variables):
        files = {"GITHUB_STEP_SUMMARY": tmp_path / "summary", "GITHUB_OUTPUT": tmp_path / "output"}
        for step in workflow["jobs"][name]["steps"]:
            if "run" in step:
                run_command("bash", "-ec", step["run"], cwd=project, env=files | variables, status=status)

    for shard, status, outcome in (1, 2, "Incomplete: 0 new"), (2, 1, "Failed: 1 new"):
        run_job("check", SHARD=shard, SHARDS=2)
        (project / "reports").rename(project / f"shards/shard-{shard}")
        run_job("report", status, SHARDS=2)
        assert outcome in (tmp_path / "summary").read_text()
        assert (tmp_path / "output").read_text().endswith(f"status={status}\n")
    [result] = sarif_run((project / "undefgrind.sarif").read_text())["results"]
    assert sarif_place(result["locations"][0])[0] == "conn.c"
    report("shards/shard-1", cwd=project, status=0)
