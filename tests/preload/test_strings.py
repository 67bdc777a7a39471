"""The replacements for the C library's string functions."""

import re
import signal
from pathlib import Path

import pytest

from harness import SHARED_PROGRAMS, build_folder, compile_program, output_of, require_program, run_command, run_tool

PROGRAMS = Path(__file__).parent / "programs"
NO_INLINING = ["-fno-builtin"]


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    """The environment for a locale in which I and i are different letters, and bytes above 127 have a case."""
    folder = tmp_path_factory.mktemp("locales")
    run_command(require_program("localedef"), "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_test")
    return {"LOCPATH": folder}


def test_results_are_the_librarys_and_bytes_past_the_end_are_not_used(turkish):
    program = compile_program(PROGRAMS / "strings_correct.c", build="gcc-O2", flags=NO_INLINING)
    native = run_command(program, "tr_test", env=turkish)
    assert native.stdout != run_command(program, "C").stdout
    run = run_tool(program, "tr_test", env=turkish)
    assert run.stdout.splitlines() == native.stdout.splitlines()
    run.assert_clean()


@pytest.mark.parametrize("hole", [0, 21, 400])
def test_an_unwritten_character_is_found_at_its_offset(hole):
    source = PROGRAMS / "strings_undefined.c"
    run = run_tool(compile_program(source, flags=NO_INLINING), hole, options=["--malloc-fill=61"])
    lines = enumerate(source.read_text().splitlines(), 1)
    calls = {number: match[1] for number, line in lines if (match := re.match(r" +CALL\((\w+)", line))}
    assert len(run.findings) == len(calls), run.stderr
    for number, function in calls.items():
        finding = run.finding_at({(source.name, number)})
        assert finding["use"]["stack"][0]["function"] == function
        assert finding.origin["offset"] == hole * (4 if function.startswith("w") else 1), function


def test_a_fortified_copy_still_aborts():
    run = run_tool(compile_program(PROGRAMS / "strings_limits.c"), "overflow", status=-signal.SIGABRT)
    assert "buffer overflow detected" in run.stderr


def test_strstr_is_not_quadratic():
    """The naive search would take 10^12 steps."""
    run = run_tool(compile_program(PROGRAMS / "strings_limits.c"), "repetitive")
    assert run.stdout == "1000000\n"
    run.assert_clean()


def test_the_compiler_added_no_calls():
    """A replacement that called the function it replaces would never return."""
    objects = sorted(build_folder().glob("vgtool/preload/*strings_*.o"))
    assert objects
    called = set(re.findall(r" [Uw] (\w+)", output_of("nm", *objects)))
    assert called - {"_GLOBAL_OFFSET_TABLE_"} == {"memmem", "__chk_fail", "__ctype_tolower_loc"}


def test_a_c_library_without_debug_symbols(tmp_path):
    """The loader's string functions then have no names, and cannot be replaced."""
    for name in ["libc.so.6", "ld-linux-x86-64.so.2"]:
        library = output_of("gcc", f"-print-file-name={name}")
        run_command("objcopy", "-S", "-R", ".note.gnu.build-id", "-R", ".gnu_debuglink", library, tmp_path / name)
    loader = [tmp_path / "ld-linux-x86-64.so.2", "--library-path", tmp_path]
    opens_libraries = compile_program(SHARED_PROGRAMS / "client_control.cpp", build="gcc-O2", flags=["-pthread"])
    run_tool(*loader, opens_libraries, "libraries").assert_clean()
    strings = compile_program(PROGRAMS / "strings_correct.c", build="gcc-O2", flags=NO_INLINING)
    run_tool(*loader, strings, "C").assert_clean()
