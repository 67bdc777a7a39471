"""A leak's names, fingerprint and suppressions, and each format that carries it."""

import json
import re
from xml.etree import ElementTree

import pytest
from leak_runs import EVERY_KIND, KINDS, STEPS, headlines, run_memcheck, run_steps, suppressions

from harness import compile_program, launcher, marked, require_program, run_command, run_tool, valgrind


@pytest.fixture(scope="module")
def run():
    return run_steps("frame", "frame", "circle", "tensor", "10", "keep", "inside", options=EVERY_KIND)


def at(run, marker):
    """The finding whose block the marked line has allocated itself."""
    [(_, line)] = marked(STEPS, marker)
    [finding] = [finding for finding in run.findings if finding["use"]["stack"][1].get("line") == line]
    return finding


class TestNames:
    def test_an_object_and_what_it_holds(self, run):
        finding = at(run, "frame")
        assert finding["kind"] == KINDS["definite"]
        assert finding["leak"] == {"bytes": 32, "blocks": 2, "indirect_bytes": 512}
        assert (finding.origin["type"], finding.origin["variable"]) == ("Frame", "frame")
        assert finding.origin["stack"] == finding["use"]["stack"]
        assert finding["message"].startswith("A heap block of type Frame (16 bytes) was not freed")
        [(file, line)] = marked(STEPS, "pixels")
        assert f"of type char[256] (256 bytes), from {file}:{line}" in finding["text"]

    def test_the_class_of_an_object_that_a_base_pointer_held(self, run):
        assert at(run, "circle").origin["type"] == "Circle"

    def test_an_array(self, run):
        assert at(run, "samples").origin["type"] == "float[10]"

    def test_a_tensor(self, run):
        finding = at(run, "tensor's block")
        assert finding.origin["tensor"] == {"name": "bias <&>", "dtype": "float32", "shape": [4, 6]}
        assert finding.origin_lines & marked(STEPS, "tensor")
        assert finding["message"].startswith('Tensor "bias <&>" (float32, shape [4, 6]) was not freed')


class TestFingerprints:
    def test_they_differ(self, run):
        assert len({finding["fingerprint"] for finding in run.findings}) == len(run.findings) == 7

    def test_they_do_not_depend_on_the_amount(self, run):
        other = run_steps("3", "5000", "frame")
        for marker in "samples", "frame":
            assert at(other, marker)["leak"] != at(run, marker)["leak"]
            assert at(other, marker)["fingerprint"] == at(run, marker)["fingerprint"]

    def test_a_block_that_becomes_lost_is_a_new_finding(self, run):
        findings = run_steps("keep", "keep", options=EVERY_KIND).findings
        fingerprints = {finding["kind"]: finding["fingerprint"] for finding in findings}
        assert fingerprints[KINDS["reachable"]] == at(run, "kept")["fingerprint"] != fingerprints[KINDS["definite"]]

    def test_records_of_one_site_are_one_finding_with_their_sum(self):
        run = run_steps("deep", quiet=False)
        [finding] = run.findings
        assert len(headlines(run)) == 2 and "ERROR SUMMARY: 2 errors from 2 contexts" in run.stderr
        assert finding["leak"] == {"bytes": 12, "blocks": 2, "indirect_bytes": 0}


class TestSuppressions:
    def test_memchecks_own_entries_work_as_there(self, tmp_path):
        program = compile_program(STEPS)
        generated = run_memcheck(program, "frame", options=["--gen-suppressions=all", *EVERY_KIND]).stderr
        entries = re.findall(r"(?ms)^\{.*?^\}\n", generated)
        wrong_kind = "Memcheck:Leak\nmatch-leak-kinds: possible,reachable\n...\nfun:*lose_circle*"
        options = [suppressions(tmp_path, *entries, wrong_kind, "Memcheck:Leak\nfun:malloc\nfun:main")]
        steps = "frame", "circle", "inside", "keep", "quick", "counts"
        run, peer = run_steps(*steps, options=options, quiet=False), run_memcheck(program, *steps, options=options)
        assert [finding.origin["type"] for finding in run.findings] == ["Circle"]
        assert run.stdout == peer.stdout == "lost 16/1 possible 0/0 suppressed 362/4 errors 0\n"
        for log in run.stderr, peer.stderr:
            assert "ERROR SUMMARY: 1 errors from 1 contexts (suppressed: 2 from 2)" in log

    def test_conditions_and_generated_entries_hide_only_their_own(self, run, tmp_path):
        entries = [
            at(run, "samples")["suppression"],
            "undefgrind:Leak\ntensor:bias*",
            "undefgrind:Leak\nmatch-leak-kinds: definite\ntype:Circle",
            f"undefgrind:Any\nfingerprint:{at(run, 'inside')['fingerprint']}",
            "undefgrind:Any\ntype:Frame",
        ]
        left = run_steps("frame", "circle", "tensor", "9", "inside", options=[suppressions(tmp_path, *entries)])
        assert [finding.origin["type"] for finding in left.findings] == ["Frame"]

    def test_a_leak_entry_hides_no_other_kind(self, tmp_path):
        options = [suppressions(tmp_path, "undefgrind:Leak\ntype:Frame")]
        assert [finding["kind"] for finding in run_steps("frame", "unwritten", options=options).findings] == [
            "UninitCondition"
        ]

    def test_unknown_kinds_are_refused_only_with_the_check(self, tmp_path):
        option = suppressions(tmp_path, "Memcheck:Leak\nmatch-leak-kinds: lost\nfun:f")
        assert "leaks.supp:4: malformed suppression" in run_steps(options=[option], status=1).stderr
        run_tool("true", options=[option]).assert_clean()


def test_xml_is_memchecks(tmp_path):
    def errors(run_program):
        path = tmp_path / "report.xml"
        options = ["--xml=yes", f"--xml-file={path}", "--show-leak-kinds=all", "--leak-check=summary"]
        run_program("frame", "keep", "inside", options=options)
        root = ElementTree.parse(path).getroot()
        assert len(root.find("errorcounts")) == 0
        assert len({error.findtext("unique") for error in root.findall("error")}) == 4
        return root.findall("error")

    def facts(error):
        paths = "kind", "xwhat/text", "xwhat/leakedbytes", "xwhat/leakedblocks", "stack/frame[2]/line"
        return [child.tag for child in error][:5], [error.findtext(path) for path in paths]

    ours = errors(run_steps)
    peers = errors(lambda *steps, options: run_memcheck(compile_program(STEPS), *steps, options=options))
    assert list(map(facts, ours)) == list(map(facts, peers))
    assert "of type Frame" in ours[-1].findtext("auxwhat")


def test_ctest_counts_what_it_counts_for_memcheck(tmp_path):
    def defects(command, environment):
        (tmp_path / "DartConfiguration.tcl").write_text(
            f"SourceDirectory: {tmp_path}\nBuildDirectory: {tmp_path}\n"
            f"MemoryCheckCommand: {command}\nMemoryCheckType: Valgrind\n"
        )
        output = run_command(require_program("ctest"), "-T", "memcheck", cwd=tmp_path, env=environment).stdout
        return re.findall(r"(?m)^(.* Leak) - (\d+)$", output)

    test = json.dumps(str(compile_program(STEPS)))
    (tmp_path / "CTestTestfile.cmake").write_text(f"add_test(leaks {test} frame 5 keep inside)\n")
    ours = defects(launcher(), {"VALGRIND_OPTS": "--undefgrind:check=leaks"})
    assert ours == defects(valgrind(), {}) == [("Memory Leak", "2"), ("Potential Memory Leak", "2")]
