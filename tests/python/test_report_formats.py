"""undefgrind-report: SARIF, JUnit and Markdown."""

import pytest
from made_up import A, B, C, finding, frame, process, report, write
from markdown_it import MarkdownIt
from readers import junit_outcomes, sarif_place, sarif_run

JIT = {"address": "0x4a3f000"}
AWKWARD = "<script>x</script> & ``` `a` {0} [l](http://x) *b* | \x1b[2J\0\ud800\n# é"


@pytest.fixture
def night(tmp_path):
    """Arguments by which A is known, B is fixed and C is new."""
    arguments = [tmp_path / "r.jsonl", "--baseline", tmp_path / "baseline.json"]
    write(tmp_path / "r.jsonl", process(finding(A), finding(B)))
    report(*arguments, "--update-baseline", status=0)
    write(tmp_path / "r.jsonl", process(finding(A), finding(C, test="t")))
    return arguments


@pytest.fixture
def awkward(tmp_path):
    stacks = {"stack": [frame(AWKWARD, AWKWARD.replace("/", ""), 1)], "tensor": {"name": AWKWARD}}
    history = [stacks | {"event": "copy"}] * 2
    record = finding(message=AWKWARD, test=AWKWARD, text=AWKWARD, kind=AWKWARD, use=stacks, history=history)
    return write(tmp_path / "r.jsonl", process(record, command=[AWKWARD]))


def test_sarif_tells_the_story_in_the_projects_files(night):
    run = sarif_run(report(*night, "--sarif=-", status=1).stdout)
    new, known = run["results"]
    assert (new["baselineState"], known["baselineState"], run["properties"]["fixed"]) == ("new", "unchanged", [B])
    assert new["partialFingerprints"] == {"undefgrind/v1": C} and new["occurrenceCount"] == 3
    assert run["tool"]["driver"]["rules"][new["ruleIndex"]]["id"] == "UninitCondition"
    assert sarif_place(new["locations"][0]) == ("src/runner.cpp", 40)
    flow = [sarif_place(step["location"]) for step in new["codeFlows"][0]["threadFlows"][0]["locations"]]
    assert flow == [("src/main.cpp", 5), ("src/runner.cpp", 26), ("src/runner.cpp", 31), ("src/runner.cpp", 40)]
    assert run["originalUriBaseIds"] == {"SRCROOT": {"uri": "file:///project/"}}
    assert run["invocations"][0]["executionSuccessful"]


def test_sarif_points_at_the_fix(tmp_path):
    origin = {
        "declaration": {"name": "Sink::buffered", "file": "sink.h", "directory": "/project", "line": 12},
        "constructor": {"name": "Sink::Sink(int)", "file": "sink.cpp", "directory": "/project", "line": 7},
    }
    records = process(finding(A, origin=origin))
    records[-1]["allocation_sites"] = {A: 3}
    file = write(tmp_path / "r", records)
    [result] = sarif_run(report(file, "--sarif=-", status=1).stdout)["results"]
    assert [(sarif_place(at), at["message"]["text"]) for at in result["relatedLocations"][-2:]] == [
        (("sink.h", 12), "Sink::buffered is declared here"),
        (("sink.cpp", 7), "The constructor Sink::Sink(int) left it unset"),
    ]
    assert "from 3 allocation sites" in report(file, "--markdown=-", status=1).stdout


@pytest.mark.parametrize(("native", "place"), [("/torch", ("my%20%C3%A9/train.py", 7)), ("/project", ("op.c", 1))])
def test_sarif_points_at_the_users_innermost_line(tmp_path, native, place):
    files = ["/project/venv/lib/python3.11/site-packages/torch/nn.py", "/project/my é/train.py"]
    use = {"stack": [frame("f", "op.c", 1, native)], "python_stack": [{"file": file, "line": 7} for file in files]}
    run = report(write(tmp_path / "r", process(finding(use=use))), "--sarif=-", status=1)
    [result] = sarif_run(run.stdout)["results"]
    assert sarif_place(result["locations"][0]) == place


def test_sarif_without_debug_information_and_with_a_missing_file(tmp_path):
    bare = {"record": "finding", "kind": "InvalidFree", "fingerprint": A, "use": {"stack": [{"object": "/bin/x"}]}}
    file = write(tmp_path / "r", process(bare, bare | {"fingerprint": B, "use": {}}))
    run = sarif_run(report(file, tmp_path / "gone", "--sarif=-", status=2).stdout)
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "file:///bin/x"},
        "region": {"startLine": 1},
    }
    [invocation] = run["invocations"]
    assert not invocation["executionSuccessful"]
    assert "gone" in invocation["toolExecutionNotifications"][0]["message"]["text"]


@pytest.mark.parametrize(
    ("stack", "command", "place"),
    [
        ([JIT, frame("call", "vm.c", 8)], ["./vm"], ("src/vm.c", 8)),
        ([JIT, {"object": "/usr/lib/libvm.so"}], ["./vm"], ("file:///usr/lib/libvm.so", 1)),
        ([JIT, JIT], ["./vm"], ("file:///project/vm", 1)),
        ([JIT | {"function": "f", "file": "", "object": ""}], ["node"], ("node", 1)),
        ([{"file": "a.c", "directory": "/project"}], [], ("a.c", 1)),
        ([], [], ("unknown", 1)),
    ],
)
def test_every_sarif_location_has_a_file_and_a_line(tmp_path, stack, command, place):
    record = finding(use={"stack": stack}, origin={"stack": stack}, history=[{"event": "read", "stack": stack}])
    run = report(write(tmp_path / "r", process(record, command=command)), "--sarif=-", status=1)
    [result] = sarif_run(run.stdout)["results"]
    flow = [step["location"] for step in result["codeFlows"][0]["threadFlows"][0]["locations"]]
    assert len(flow) == (3 if stack else 1)
    assert set(map(sarif_place, result["locations"] + result["relatedLocations"] + flow)) == {place}


def test_junit(night, tmp_path):
    def outcomes(*more, status):
        report(*night, *more, "--junit", tmp_path / "new folder/junit.xml", status=status)
        return {name[-17:-1]: outcome for name, outcome in junit_outcomes(tmp_path / "new folder/junit.xml").items()}

    complete = "the reports are complete"[-17:-1]
    assert outcomes(status=1) == {complete: "Passed", A: "Skipped", B: "Passed", C: "Failure"}
    assert outcomes("gone", status=2) == {complete: "Error", A: "Skipped", B: "Skipped", C: "Failure"}


def test_markdown(night):
    page = MarkdownIt().render(report(*night, "--markdown=-", status=1).stdout)
    assert "<strong>Failed: 1 new, 1 known, 1 fixed</strong>" in page
    assert "<h3>New: <code>Stats::c3 was read before it was initialised</code></h3>" in page
    assert "<li>Used at <code>src/runner.cpp:40 in print_summary</code></li>" in page
    assert f"<h3>Known</h3>\n<ul>\n<li><code>{A}" in page and f"<h3>Fixed</h3>\n<ul>\n<li><code>{B}" in page


def test_markdown_fits_a_job_summary(tmp_path):
    file = write(tmp_path / "r", process(*(finding(f"{n:016x}", text="é" * 2000) for n in range(500))))
    text = report(file, "--markdown=-", status=1).stdout_bytes
    assert len(text) < 2**20 and f"{500 - text.count(b'### New')} more new findings".encode() in text


def test_text_stays_text(awkward, tmp_path):
    run = report(awkward, "-v", "--markdown=m", "--sarif=s", "--junit=j", status=1, cwd=tmp_path)
    assert "\x1b" not in run.stdout and "\\x1b[2J\\x00" in run.stdout
    assert any(name.startswith("<script>x</script> &") for name in junit_outcomes(tmp_path / "j"))
    [result] = sarif_run((tmp_path / "s").read_text())["results"]
    assert "{{0}} [l] (http" in result["message"]["text"]
    page = MarkdownIt().render((tmp_path / "m").read_text())
    assert "&lt;script&gt;" in page and not any(tag in page for tag in ("<script", "<a ", "<em", "<h1"))
