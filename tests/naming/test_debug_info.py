"""Names come from debug information in each form that users have it, and damage to it never harms the run."""

import random
import re
import shutil
import socket
import subprocess

import pytest
from naming_checks import PROGRAMS, mistakes

from harness import compile_program, marked, output_of, require_program, run_tool

PANEL, WIDGET = PROGRAMS / "panel.cpp", PROGRAMS / "widget.cpp"


def call(*command, cwd=None):
    subprocess.run([require_program(command[0]), *command[1:]], check=True, cwd=cwd)


def copy_of_program(folder, **keywords):
    folder.mkdir(exist_ok=True)
    return shutil.copy(compile_program(PANEL, WIDGET, **keywords), folder / "panel")


def assert_named(run):
    assert mistakes(run, PANEL) == []
    stack = run.finding_at(marked(PANEL, "INLINED CALL"))["use"]["stack"]
    assert "inlined_check" in stack[0]["function"] and stack[0]["inlined"]
    assert stack[1]["function"] == "on_stack()"
    assert "debug" not in run.stderr.lower().replace(str(PROGRAMS).lower(), "")


def assert_offsets_only(run):
    assert len(run.findings) >= 4
    assert all("offset" in finding.origin and "field" not in finding.origin for finding in run.findings)


@pytest.mark.parametrize(
    ("build", "flags"),
    [
        ("gcc-O0", "-gdwarf-4"),
        ("clang-O2", "-gdwarf-4"),
        ("gcc-O2", "-gdwarf-5 -gz -no-pie"),
        ("clang-O0", "-gdwarf-5"),
        ("clang-O2", "-gdwarf-5 -gz"),
        ("gcc-O2", "-flto"),
        ("gcc-O0", "-gdwarf-4 -fdebug-types-section"),
        ("clang-O2", "-fdebug-types-section -ffunction-sections -Wl,--gc-sections"),
    ],
)
def test_compiler_options(build, flags):
    assert_named(run_tool(compile_program(PANEL, WIDGET, build=build, flags=flags.split())))


@pytest.mark.parametrize(("compiler", "version"), [("g++", 4), ("g++", 5), ("clang++", 5)])
def test_split_dwarf(compiler, version, tmp_path):
    call(compiler, "-c", "-O2", "-w", "-g", f"-gdwarf-{version}", "-gsplit-dwarf", PANEL, WIDGET, cwd=tmp_path)
    call(compiler, "panel.o", "widget.o", "-o", "panel", cwd=tmp_path)
    assert len(list(tmp_path.glob("*.dwo"))) == 2
    assert_named(run_tool(tmp_path / "panel"))


def test_types_in_a_shared_library():
    library = compile_program(WIDGET, flags=["-shared", "-fPIC"], name="libwidget.so")
    assert_named(run_tool(compile_program(PANEL, build="clang-O2", flags=[library])))


def test_debuglink(tmp_path):
    folder = tmp_path / "a földer"
    program = copy_of_program(folder)
    call("objcopy", "--only-keep-debug", "--compress-debug-sections", program, "panel.debug", cwd=folder)
    call("objcopy", "--strip-all", "--add-gnu-debuglink=panel.debug", program, cwd=folder)
    assert_named(run_tool(program))


def test_build_id(tmp_path):
    program = copy_of_program(tmp_path, flags=["-Wl,--build-id=0x1234abcd1234abcd"])
    debug_file = tmp_path / "root/usr/lib/debug/.build-id/12/34abcd1234abcd.debug"
    debug_file.parent.mkdir(parents=True)
    call("objcopy", "--only-keep-debug", program, debug_file)
    call("objcopy", "--strip-debug", program)
    assert_named(run_tool(program, options=[f"--extra-debuginfo-path={tmp_path}/root"]))


def test_dwz(tmp_path):
    program = copy_of_program(tmp_path, build="gcc-O2")
    twin = shutil.copy(program, tmp_path / "twin")
    call("dwz", "-m", tmp_path / "common.debug", program, twin)
    assert ".gnu_debugaltlink" in output_of("readelf", "-SW", program)
    assert_named(run_tool(program))


@pytest.mark.skipif(bool(shutil.which("debuginfod-find")), reason="Valgrind itself would ask the server that is named")
def test_stripped_program_gets_offsets_and_asks_no_server(tmp_path):
    program = copy_of_program(tmp_path)
    call("strip", program)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        assert_offsets_only(run_tool(program, env={"DEBUGINFOD_URLS": url, "DEBUGINFOD_TIMEOUT": 1}))
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.fixture
def plugins(tmp_path):
    flags = ["-shared", "-fPIC"]
    plugin = shutil.copy(compile_program(PROGRAMS / "plugin.c", flags=flags), tmp_path / "plugin.so")
    return plugin, compile_program(WIDGET, flags=flags, name="libwidget.so")


def test_unloaded_library(plugins):
    run = run_tool(compile_program(PROGRAMS / "host.c"), *plugins)
    for marker, variable in [("HEAP", "kept"), ("STACK", "local")]:
        finding = run.finding_at(marked(PROGRAMS / "host.c", marker))
        assert (finding.origin["variable"], finding.origin["field"]) == (variable, "reading::level")
        assert finding.origin_lines & marked(PROGRAMS / "plugin.c", marker)


def test_library_replaced_on_disk_gives_no_wrong_name(plugins, tmp_path):
    other = compile_program(PROGRAMS / "heap.c", flags=["-shared", "-fPIC"])
    run = run_tool(compile_program(PROGRAMS / "host.c"), *plugins, shutil.copy(other, tmp_path / "other.so"))
    assert len(run.findings) == 2
    assert not any("field" in finding.origin or "variable" in finding.origin for finding in run.findings)


def damage(program, seed):
    """Overwrites bytes in one to three sections of debug information."""
    chance = random.Random(seed)
    pattern = r"\.debug_\w+ +PROGBITS +\w+ (\w+) (\w+)"
    sections = re.findall(pattern, output_of("readelf", "-SW", program))
    image = bytearray(program.read_bytes())
    for offset, size in chance.sample(sections, chance.randint(1, 3)):
        reach = min(int(size, 16), chance.choice([64, 1 << 30]))
        for _ in range(chance.choice([2, 20, 200])):
            image[int(offset, 16) + chance.randrange(reach)] = chance.choice([0, 0xFF, chance.randrange(256)])
    program.write_bytes(image)


# With seed 7 the core's reader runs out of memory, and with 26 it crashes.
QUICK_SEEDS = [*range(8), 26]


@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=[] if n in QUICK_SEEDS else pytest.mark.slow) for n in range(200)]
)
def test_damaged_information_does_not_harm_the_run(seed, tmp_path):
    program = copy_of_program(tmp_path, build=["gcc-O2", "clang-O2"][seed % 2], flags=["-gz"] * (seed % 8 == 7))
    damage(program, seed)
    run = run_tool(program, timeout=120)
    assert len(run.findings) >= 4
    assert run.records_of("summary")
