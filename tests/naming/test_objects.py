"""Objects that live in raw storage, where their fix belongs, and which of them are one finding.

naming_checks.py explains the expectations in the programs.
"""

import subprocess

import pytest
from naming_checks import PROGRAMS, mistakes

from harness import BUILDS, compile_program, marked, require_program, run_tool

ABSL = ["-labsl_hash", "-labsl_raw_hash_set", "-labsl_city", "-labsl_low_level_hash", "-labsl_throw_delegate"]
MAKERS = PROGRAMS / "makers.cpp"


def builds(*usual):
    return [build if build in usual else pytest.param(build, marks=pytest.mark.slow) for build in BUILDS]


@pytest.mark.parametrize("build", BUILDS)
def test_arenas_and_pools(build):
    source = PROGRAMS / "pools.cpp"
    assert mistakes(run_tool(compile_program(source, build=build)), source) == []


@pytest.mark.parametrize("build", builds("gcc-O0", "clang-O2"))
def test_casts_and_unions_of_pointers(build):
    source = PROGRAMS / "casts.c"
    assert mistakes(run_tool(compile_program(source, build=build)), source) == []


@pytest.mark.parametrize("build", builds("gcc-O2", "clang-O0"))
def test_containers(build):
    source = PROGRAMS / "containers.cpp"
    assert mistakes(run_tool(compile_program(source, build=build, flags=["-std=c++17", *ABSL])), source) == []


@pytest.mark.parametrize("build", builds("gcc-O2", "clang-O0"))
def test_coroutines_closures_and_openmp(build):
    source = PROGRAMS / "generated.cpp"
    assert mistakes(run_tool(compile_program(source, build=build, flags=["-std=c++20", "-fopenmp"])), source) == []


@pytest.mark.parametrize("level", "02")
@pytest.mark.parametrize(
    ("name", "compiler"),
    [("arrays.f90", "gfortran -w -cpp -ffree-line-length-none -O"), ("structs.rs", "rustc -Awarnings -Copt-level=")],
)
def test_other_languages(name, compiler, level, tmp_path):
    source = PROGRAMS / name
    program, *flags = (compiler + level).split()
    subprocess.run([require_program(program), "-g", *flags, source, "-o", "program"], check=True, cwd=tmp_path)
    assert mistakes(run_tool(tmp_path / "program"), source) == []


def test_the_text_gives_the_owner_and_the_object():
    log = run_tool(compile_program(PROGRAMS / "pools.cpp", build="gcc-O2")).stderr
    assert "It is flags, bytes 12..15 of a 16-byte Entry at byte 40 of a 1024-byte heap block held by " in log
    assert "Byte 180 of a 256-byte Page held by page was read before it was initialised" in log
    assert "It is spans[6].length, bytes 52..55 of the alloca block spans (Span[])" in log


def run_makers(scenario, build="gcc-O0", options=()):
    return run_tool(compile_program(MAKERS, build=build), scenario, options=options, quiet=False)


def place_of(finding, key):
    return {(finding.origin[key]["file"], finding.origin[key]["line"])}


@pytest.mark.parametrize("build", builds("gcc-O0", "clang-O2"))
def test_one_forgotten_member_is_one_finding(build):
    run = run_makers("callers", build)
    [finding] = run.findings
    assert place_of(finding, "declaration") == marked(MAKERS, "BUFFERED")
    assert place_of(finding, "constructor") == marked(MAKERS, "BY_NUMBER")
    assert "Sink::buffered is declared at makers.cpp:12\n" in finding["text"]
    assert "The constructor Sink::Sink(int), at makers.cpp:7, left it unset\n" in finding["text"]
    assert run.records[-1]["allocation_sites"] == {finding["fingerprint"]: 3}
    assert "(3 uses from 3 allocation sites" in run.stderr
    assert len(run_makers("factory", build).findings) == 1


@pytest.mark.parametrize("build", builds("gcc-O0", "clang-O2"))
def test_other_constructors_members_and_initialisers_stay_apart(build):
    constructors = [place_of(finding, "constructor") for finding in run_makers("constructors", build).findings]
    assert constructors == [marked(MAKERS, "BY_NUMBER"), marked(MAKERS, "BY_NAME")]
    members = [finding.origin["field"] for finding in run_makers("members", build).findings]
    assert members == ["Sink::buffered", "Sink::flushed"]
    assert len(run_makers("finishers", build).findings) == 2


def test_the_one_constructor_that_leaves_the_member_unset_is_blamed():
    [finding] = run_makers("elimination").findings
    assert place_of(finding, "constructor") == marked(MAKERS, "BY_DEFAULT")


def test_a_suppression_of_one_site_leaves_the_others(tmp_path):
    [finding] = run_makers("callers").findings
    [first_site] = finding["previous_fingerprints"]
    for condition in f"fingerprint:{first_site}", "field:Sink::buffered\norigin:write_journal":
        (tmp_path / "old.supp").write_text(f"{{\nold\nundefgrind:Any\n{condition}\n...\n}}\n")
        run = run_makers("callers", options=[f"--suppressions={tmp_path}/old.supp"])
        assert [f["fingerprint"] for f in run.findings] == [finding["fingerprint"]]
        assert (run.records[-1]["suppressed"], run.records[-1]["allocation_sites"]) == (1, {finding["fingerprint"]: 2})
