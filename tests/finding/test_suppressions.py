"""Memcheck's entries, undefgrind's own, and the files that hold them."""

import re

import pytest

from harness import SHARED_PROGRAMS, compile_program, marked, run_command, run_tool, valgrind, valgrind_version

USES = SHARED_PROGRAMS / "reports/uses.cpp"
MARKERS = ["print", "log", "address", "write", "check", "memcmp", "free", "freed"]


def entry(name, *lines):
    return "{\n" + "".join(f"   {line}\n" for line in (name, *lines)) + "}\n"


def run_with(folder, text, options=(), **keywords):
    path = folder / "known bugs é.supp"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return run_tool(compile_program(USES), options=[f"--suppressions={path}", *options], **keywords)


def reported(run):
    return [marker for marker in MARKERS if run.findings_at(marked(USES, f"USE {marker}"))]


def counts(run):
    return {row["name"]: row["uses"] for row in run.records_of("summary")[0]["suppressions"]}


def printed_entries(log):
    return re.findall(r"(?ms)^\{\n.*?^\}\n", log)


@pytest.mark.parametrize("build", ["gcc-O0", "gcc-O2"])
def test_what_memcheck_generates_works_here(tmp_path, build):
    program = compile_program(USES, build=build)
    memcheck = run_command(valgrind(), "-q", "--gen-suppressions=all", "--leak-check=full", program)
    path = tmp_path / "memcheck.supp"
    path.write_text("".join(printed_entries(memcheck.stderr)))
    assert "Memcheck:Param" in path.read_text()
    run_tool(program, options=[f"--suppressions={path}", "--error-exitcode=9"]).assert_clean()


def test_memchecks_entries_mix_inlined_and_mangled_names(tmp_path):
    program = compile_program(USES.with_name("inlined.cpp"), build="gcc-O2")
    memcheck = run_command(valgrind(), "-q", "--gen-suppressions=all", program)
    assert re.search(r"fun:above<.*\n.*fun:operator\(\)\n.*fun:_Z", memcheck.stderr)
    path = tmp_path / "memcheck.supp"
    path.write_text("".join(printed_entries(memcheck.stderr)).replace("fun:main\n", "fun:main\nfun:(below main)\n"))
    run = run_tool(program, options=[f"--suppressions={path}"])
    run.assert_clean()
    assert run.records_of("summary")[0]["suppressed"] == 1


def test_what_undefgrind_generates_works_and_memcheck_skips_it(tmp_path):
    first = run_tool(compile_program(USES), options=["--gen-suppressions=all"])
    entries = printed_entries(first.stderr)
    assert "".join(entries) == "".join(finding["suppression"] for finding in first.findings)
    assert re.search(r"field:.*Stats::total\n   origin:make_runner\n", entries[0])
    run_with(tmp_path, "".join(entries), ["--error-exitcode=9"]).assert_clean()
    [path] = tmp_path.iterdir()
    memcheck = run_command(valgrind(), "-q", f"--suppressions={path}", compile_program(USES))
    assert "Conditional jump" in memcheck.stderr


def test_the_cores_own_errors_count_and_can_be_suppressed(tmp_path):
    if valgrind_version() < (3, 24):
        pytest.skip("this core has no errors of its own")
    command = [compile_program(USES.with_name("steps.c"), flags=["-pthread"]), "close-twice"]
    options = ["--track-fds=yes", "--error-exitcode=9"]
    first = run_tool(*command, options=[*options, "--gen-suppressions=all"], status=9)
    path = tmp_path / "core.supp"
    path.write_text("".join(printed_entries(first.stderr) + MATCHING[0]))
    run_tool(*command, "retries", options=[*options, f"--suppressions={path}"], status=9)
    run_tool(*command, options=[*options, f"--suppressions={path}"]).assert_clean()


def test_a_suppressed_use_hides_no_other(tmp_path):
    text = entry("print", "Memcheck:Cond", "fun:_ZN3app5printERKNS_5StatsE", "fun:main")
    text += entry("checksum", "undefgrind:Param", "write(buf)", "field:*::checksum")
    run = run_with(tmp_path, text)
    assert reported(run) == MARKERS[1:]
    assert run.finding_at(marked(USES, "USE write")).origin["padding"]
    assert counts(run) == {"print": 5, "checksum": 1}


MATCHING = [
    [
        entry("field", "undefgrind:Any", "field:*Stats::tot?l", "...", "fun:main"),
        entry("origin", "undefgrind:Value8", "origin:app::make_runner"),
        entry("type", "undefgrind:Param", "type:*Packet"),
        entry("variable", "undefgrind:User", "variable:box", "..."),
        entry("preload", "Memcheck:Cond", "obj:*/valgrind/vgpreload_memcheck-amd64-linux.so", "fun:*compare*"),
        entry("two tools", "Helgrind,Memcheck:Free", "fun:free", "...", "src:uses.cpp"),
        entry("read", "Memcheck:Addr4", "fun:*peek*"),
    ],
    [
        entry("owner", "undefgrind:Cond", "type:*Stats"),
        entry("mangled", "undefgrind:Any", "origin:_ZN3app11make_runnerEv", "fun:look_up"),
        entry("padding", "undefgrind:Any", "field:*Packet::(padding)"),
        entry("member", "undefgrind:Any", "field:*Packet::checksum"),
        entry("line", "Memcheck:User", f"src:uses.cpp:{min(marked(USES, 'USE check'))[1]}"),
        entry("alias", "Memcheck:Cond", "fun:__memcmp_sse4_1"),
        entry("gaps", "undefgrind:Free", "...", "...", "fun:app::free_twice()", "...", "obj:*/uses"),
        entry("freed", "undefgrind:Any", "origin:read_freed"),
    ],
]


@pytest.mark.parametrize("entries", MATCHING)
def test_entries_that_match(tmp_path, entries):
    run = run_with(tmp_path, "".join(entries), ["-s"])
    run.assert_clean()
    assert re.search(r"used_suppression: +6 (field|owner) .*known bugs é.supp:2\n", run.stderr)


def test_a_source_file_of_the_c_library_matches(tmp_path):
    """The core reads that library's lines only if a suppression needs them."""
    source = tmp_path / "sorts.c"
    source.write_text("""#include <stdlib.h>
        static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
        int main(void) { qsort(malloc(2 * sizeof(int)), 2, sizeof(int), compare); }""")
    (tmp_path / "libc.supp").write_text(entry("sort", "Memcheck:Cond", "src:*sort.c"))
    program = compile_program(source)
    assert run_tool(program).findings
    run_tool(program, options=[f"--suppressions={tmp_path}/libc.supp"]).assert_clean()


def test_near_misses_match_nothing_and_are_listed(tmp_path):
    misses = {
        "kind": ["Memcheck:Cond", "fun:*look_up*"],
        "size": ["Memcheck:Value4", "fun:*look_up*"],
        "parameter": ["Memcheck:Param", "write(fd)", "fun:*"],
        "not innermost": ["Memcheck:Cond", "fun:main"],
        "order": ["Memcheck:Cond", "...", "fun:main", "...", "fun:*print*"],
        "line": ["Memcheck:User", "src:uses.cpp:1"],
        "alias": ["Memcheck:Cond", "fun:index"],
        "other preload": ["Memcheck:Cond", "obj:*/vgpreload_drd-*.so"],
        "field": ["undefgrind:Any", "field:*Stats::count"],
        "one of two": ["undefgrind:Any", "field:*Stats::total", "origin:send"],
        "frames": ["undefgrind:Any", "field:*Stats::total", "fun:main"],
        "no tensor": ["undefgrind:Any", "tensor:*"],
        "fingerprint": ["undefgrind:Any", "fingerprint:0000000000000000"],
    }
    others = {
        "leak": ["Memcheck:Leak", "match-leak-kinds: all", "fun:*"],
        "race": ["Helgrind:Race", "fun:*"],
        "read": ["Memcheck:Addr4", "fun:*print*"],
    }
    text = "".join(entry(name, *lines) for name, lines in (misses | others).items())
    run = run_with(tmp_path, text, ["--show-unused-suppressions=yes"])
    assert reported(run) == [marker for marker in MARKERS if marker != "log"]
    assert counts(run) == dict.fromkeys(misses, 0)
    assert re.findall(r"Unused suppression: (.*) \(", run.stderr) == list(misses)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: text.replace("   ", "\t").replace("\n", " \t\n\n  # a comment }\n").replace("field:", "field: "),
    ],
    ids=["windows", "mac", "loose"],
)
def test_files_as_people_save_them(tmp_path, resave):
    run_with(tmp_path, resave("".join(MATCHING[0]))).assert_clean()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("# comment\r\nname\r\n", 2, "expected {"),
        ("{\nMemcheck:Cond\nfun:main\n}\n", 3, "the entry's name"),
        (entry("x", "Memcheck:Cnod", "fun:main"), 3, '"Memcheck:Cnod"'),
        (entry("x", "Memcheck:Any", "fun:main"), 3, "Memcheck's kinds"),
        (entry("x", "Memcheck:Cond", "field:a::b", "fun:main"), 4, "only an undefgrind: entry"),
        (entry("x", "Memcheck:Param", "fun:main"), 4, "write(buf)"),
        (entry("x", "undefgrind:Any", "feild:a::b"), 4, '"feild:a::b"'),
        (entry("x", "undefgrind:Any", "field:"), 4, "a name after the colon"),
        (entry("x", "undefgrind:Any", "fun:main", "field:a::b"), 5, "before the frames"),
        (entry("x", "undefgrind:Any", "..."), 5, "other than ..."),
        ("\n{\nx\nMemcheck:Cond\nfun:main\n" + entry("y", "Memcheck:Cond", "fun:main"), 2, "no closing }"),
    ],
)
def test_a_malformed_entry_gets_its_line_and_cause(tmp_path, text, line, cause):
    run = run_with(tmp_path, text, status=1)
    [fault] = run.records_of("fault")
    assert f"known bugs é.supp:{line}: " in fault["message"]
    assert cause in fault["message"]
    assert fault["message"] in run.stderr
    assert not run.findings


def test_unreadable_files_are_refused(tmp_path):
    assert "UTF-8" in run_with(tmp_path, MATCHING[0][0].encode("utf-16"), status=1).stderr
    assert "Is a directory" in run_tool("true", options=[f"--suppressions={tmp_path}"], status=1).stderr
    assert "No such file" in run_tool("true", options=[f"--suppressions={tmp_path}/none"], status=1).stderr
