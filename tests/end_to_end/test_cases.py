"""The programs in cases/, also without speculation, without fast code, and with all code hot.

A case gets one of the builds, or all with --slow.
"""

import re
import zlib

import pytest

from harness import BUILDS, ROOT, compile_program, marked, require_cpu, run_tool

CASES = sorted((ROOT / "tests/cases").glob("*.c*"))
ONE_FINDING = {"et_stats_accumulate", "tf_assign_chain", "dali_equalize_hist"}


def header(case):
    return dict(re.findall(r"^// (\w+): (.*)", "\n".join(case.read_text().splitlines()[:8]), re.MULTILINE))


def builds_of(cases):
    for case in cases:
        usual = BUILDS[zlib.crc32(case.name.encode()) % len(BUILDS)]
        for build in BUILDS:
            yield pytest.param(case, build, id=f"{case.stem}-{build}", marks=[pytest.mark.slow] * (build != usual))


def run_case(case, build, *options, flags=()):
    keys = header(case)
    if "-mavx" in keys.get("flags", ""):
        require_cpu("avx2", "bmi1")
    program = compile_program(case, build=build, flags=[*keys.get("flags", "").split(), *flags])
    pool = ["--pool-fn=" + ":".join(keys["pool"].split())] if "pool" in keys else []
    return run_tool(program, options=[*options, *pool])


def essence(finding):
    history = [(event["event"], event.get("stack", [])[:1]) for event in finding.get("history", [])]
    return finding["kind"], finding["fingerprint"], finding.use_lines, finding.origin.get("offset"), history


def assert_truthful(origin, keys):
    """Not every build leaves enough evidence for a name, but what is said must be right."""
    if "field" in keys and "field" in origin and origin.get("certain", True):
        assert re.findall(r"[A-Za-z_]\w*", origin["field"])[-1] == keys["field"]
    if "index" in keys:
        for allowed, index in zip(keys["index"].split(), origin["index"], strict=True):
            assert allowed == "*" or str(index) in allowed.split("|")


def missing_names(origin, keys):
    stated = " ".join(origin.get(key, "") for key in ("variable", "type", "path", "field"))
    return set(keys.get("names", "").split()) - set(re.findall(r"\w+", stated))


def without_pids(run):
    return [finding | {"pid": None} for finding in run.findings]


class TestBugs:
    @pytest.mark.parametrize(("case", "build"), list(builds_of(c for c in CASES if header(c)["expect"] == "bug")))
    def test_is_found_and_traced(self, case, build):
        run = run_case(case, build)
        found = run.findings_at(marked(case, "USE"))
        assert found, run.stderr
        if "// ORIGIN" in case.read_text():
            assert found[0].origin_lines & marked(case, "ORIGIN"), run.stderr
        if "// COPY" in case.read_text():
            assert marked(case, "COPY") <= found[0].copy_lines, run.stderr
        if case.stem in ONE_FINDING:
            assert len(run.findings) == 1, run.stderr
        assert_truthful(found[0].origin, header(case))
        assert not missing_names(found[0].origin, header(case)), run.stderr
        assert list(map(essence, run_case(case, build, "--speculate=no").findings)) == list(map(essence, run.findings))
        assert without_pids(run_case(case, build, "--fast-code=no")) == without_pids(run)
        assert without_pids(run_case(case, build, "--hot-after=1")) == without_pids(run)

    def test_a_wrong_names_line_fails(self, tmp_path):
        case = tmp_path / "wrong.c"
        text = CASES[0].with_name("thpool_malloc_struct.c").read_text()
        case.write_text(text.replace("names: work_queue backlog", "names: work_queue back"))
        with pytest.raises(AssertionError, match=r"assert not \{'back'\}"):
            self.test_is_found_and_traced(case, "gcc-O0")


class TestCorrectPrograms:
    @pytest.mark.parametrize(("case", "build"), list(builds_of(CASES)))
    def test_has_no_finding(self, case, build):
        options = ["--speculate=yes", "--speculate=no", "--hot-after=1"]
        if header(case)["expect"] == "clean":  # these need precise rules, which must not depend on the back end
            options.append("--fast-code=no")
        for option in options:
            run_case(case, build, option, flags=["-DFIXED"]).assert_clean()
