"""--check=bounds, and the undefined bytes around heap blocks in a run without it."""

import json
import re
import signal
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

from harness import BUILDS, ROOT, compile_program, marked, output_of, run_command, run_tool, valgrind

PROGRAMS = Path(__file__).parent / "programs"
SOURCE = PROGRAMS / "bounds.cpp"
NAMES = PROGRAMS / "bounds_names.cpp"
PAST_THE_END = PROGRAMS / "past_the_end.c"
BOUNDS = ["--check=bounds"]
POOLS = ["--pool-fn=bump:1", "--pool-fn=carve:1"]

# For each marker, the kind and a part of the message.
AS_IN_MEMCHECK = {
    "write_past": ("InvalidWrite", "A write to items[8].stamp, one element past the end of 8 Items"),
    "read_before": ("InvalidRead", "A read of scores[-1], one element before the start of 8 ints"),
    "written_first": ("InvalidWrite", "counts[8]"),
    "read_back": ("InvalidRead", "counts[8]"),
    "written_again": ("InvalidWrite", "counts[8]"),
    "last_of_a_group": ("InvalidWrite", "row[5]"),
    "write_freed": ("InvalidWrite", "Item::stamp (long) was written after it was freed"),
    "read_freed_mapping": ("InvalidRead", "huge[41943040] (char) was read after it was freed"),
    "undefined_value_past": ("InvalidWrite", "to[8]"),
    "long_double_past": ("InvalidWrite", "values[2]"),
    "unaligned_load": ("InvalidRead", "word[6]"),
    "fill_past": ("InvalidWrite", "line[5]"),
    "still_forbidden": ("InvalidRead", "line[5]"),
    "string_too_long": ("InvalidWrite", "label[5]"),
    "no_terminator": ("InvalidRead", "text[1000]"),
    "kernel_writes": ("SyscallParam", "A write to packet[5]"),
    "delete_for_array": ("MismatchedFree", "weights (float[8]) was allocated with new[], but released with delete"),
    "free_for_new": ("MismatchedFree", "one (Item) was allocated with new, but released with free"),
    "aligned_delete_for_array": ("MismatchedFree", "new[], but released with delete"),
    "strncpy": ("Overlap", "The destination of strncpy starts 2 bytes after its source"),
    "past_chunk": ("InvalidWrite", "2 bytes past the end of a 24-byte block of a pool"),
    "freed_chunk": ("InvalidRead", "was read after it was freed"),
}
BEYOND_MEMCHECK = {
    "request": ("ClientCheck", "A check of packet[5]"),
    "kernel_reads": ("SyscallParam", "A read of packet[5]"),
    "copy_from_past": ("InvalidRead", "name[5]"),
    "memcpy": ("Overlap", "The destination of memcpy starts one byte after its source"),
    "tensor": ("InvalidWrite", 'element [3, 1], past the end of tensor "weights" (float32, shape [3, 4])'),
    "freed_tensor": ("InvalidRead", 'Element [1, 2] of tensor "weights"'),
    "bit_field": ("InvalidRead", "What is probably Flags::"),
    "pool_function": ("InvalidWrite", "first[5], one element past the end of 5 ints"),
    "static_pool": ("InvalidWrite", "pair[2].stamp"),
    "long_overrun": ("InvalidWrite", "[100000], one element past the end of 100000 chars"),
}
EXPECTED = AS_IN_MEMCHECK | BEYOND_MEMCHECK


def use(name, source=SOURCE):
    return marked(source, f"USE {name}")


def markers_found(run):
    return {name for name in [*EXPECTED, "aligned_load"] if run.findings_at(use(name))}


def assert_as_expected(run):
    for name, (kind, words) in EXPECTED.items():
        finding = run.finding_at(use(name))
        assert finding["kind"] == kind, name
        assert words in finding["message"], name
    assert len(run.findings) == len(EXPECTED), run.stderr
    assert run.stdout == "done\n"  # after the long overrun, the heap still works


@pytest.fixture(scope="module")
def program():
    return compile_program(SOURCE)


@pytest.fixture(scope="module")
def checked(program, tmp_path_factory):
    xml = tmp_path_factory.mktemp("bounds") / "report.xml"
    run = run_tool(program, options=[*BOUNDS, *POOLS, "--xml=yes", f"--xml-file={xml}"])
    run.xml = ET.parse(xml).getroot()
    return run


def test_each_bug_is_one_named_finding(checked):
    assert_as_expected(checked)


@pytest.mark.parametrize(
    ("build", "options"),
    [
        ("gcc-O2", []),
        pytest.param("clang-O0", [], marks=pytest.mark.slow),
        pytest.param("gcc-O0", ["--hot-after=1"], marks=pytest.mark.slow),
        pytest.param("gcc-O0", ["--speculate=no"], marks=pytest.mark.slow),
        pytest.param("gcc-O0", ["--fast-code=no"], marks=pytest.mark.slow),
    ],
)
def test_other_builds_and_modes(build, options):
    assert_as_expected(
        run_tool(compile_program(SOURCE, build=build, flags=["-std=c++17"]), options=[*BOUNDS, *POOLS, *options])
    )


def test_json_tells_where_the_access_went(checked):
    finding = checked.finding_at(use("write_past"))
    assert finding["headline"] == "Invalid write of size 8"
    assert finding.origin_lines & marked(SOURCE, "ORIGIN write_past")
    wanted = {"kind": "heap", "variable": "items", "type": "Item[8]", "path": "[8].stamp", "field": "Item::stamp"}
    wanted |= {"size": 128, "offset": 136, "index": [8], "certain": True}
    wanted |= {"outside": {"side": "after", "bytes": 8, "elements": 1, "length": 8}}
    assert wanted.items() <= finding.origin.items()
    assert checked.finding_at(use("read_before")).origin["offset"] == -4
    assert checked.finding_at(use("past_chunk")).origin_lines & marked(SOURCE, "ORIGIN past_chunk")
    freed = checked.finding_at(use("freed_tensor")).origin
    assert (freed["kind"], freed["tensor"]["shape"], freed["index"]) == ("freed", [3, 4], [1, 2])
    assert freed["freed"]["stack"]


def test_the_monitor_says_what_is_addressable(checked):
    assert re.findall(r"len 5 (.*addressable)", checked.stderr) == ["addressable", "not addressable"]
    assert "packet[5], one element past the end of 5 chars" in checked.stderr


def test_xml_has_the_same_findings(checked):
    errors = [(error.findtext("kind"), error.findtext("auxwhat")) for error in checked.xml.findall("error")]
    assert errors == [(finding["kind"], finding["message"]) for finding in checked.findings]


def test_memcheck_agrees(program, tmp_path):
    xml = tmp_path / "memcheck.xml"
    run_command(valgrind(), "--xml=yes", f"--xml-file={xml}", "--freelist-vol=100000000", program, "as in Memcheck")
    errors = set()
    for error in ET.parse(xml).getroot().findall("error"):
        frames = [frame for frame in error.find("stack") if frame.findtext("file") == SOURCE.name]
        errors |= {(error.findtext("kind"), (SOURCE.name, int(frame.findtext("line")))) for frame in frames}
    assert {(kind, *use(name)) for name, (kind, _) in AS_IN_MEMCHECK.items()} <= errors


def test_memchecks_options(program):
    options = ["--partial-loads-ok=no", "--show-mismatched-frees=no", "--keep-stacktraces=free", "--redzone-size=128"]
    run = run_tool(program, options=[*BOUNDS, *POOLS, *options, "--freelist-vol=100000", "--freelist-big-blocks=5000"])
    mismatches = {name for name, (kind, _) in EXPECTED.items() if kind == "MismatchedFree"}
    assert markers_found(run) == EXPECTED.keys() - mismatches | {"aligned_load"}
    origin = run.finding_at(use("write_freed")).origin
    assert not origin["stack"]
    assert origin["freed"]["stack"]
    assert "no effect" not in run.stderr


def test_ignored_ranges(program):
    run = run_tool(program, "as in Memcheck", options=[*BOUNDS, "--ignore-ranges=0x10-0x1f,0x1000-0xfffffffff"])
    assert not {"InvalidRead", "InvalidWrite"} & {finding["kind"] for finding in run.findings}
    assert run.finding_at(use("free_for_new"))


@pytest.mark.parametrize("option", ["--ignore-ranges=0x20-0x10", "--ignore-ranges=12", "--freelist-big-blocks=many"])
def test_bad_options_are_refused(option):
    run = run_tool("true", options=[*BOUNDS, option], status=None)
    assert run.returncode != 0
    assert option in run.stderr


def test_suppressions(program, checked, tmp_path):
    entries = [
        "Addr8\nfun:write_past",
        "Addr8\nfun:read_before",  # that read is of 4 bytes
        "Addr1\nfun:memset\nfun:fill_past",
        "Free\n...\nfun:mismatches",
        "Overlap\nfun:strncpy\nfun:overlaps",
        "Param\nread(buf)\n...\nfun:system_calls",
        "Cond\nfun:last_of_a_group",
    ]
    path = tmp_path / "bounds.supp"
    generated = checked.finding_at(use("read_back"))["suppression"]
    path.write_text("".join(f"{{\nan entry\nMemcheck:{entry}\n}}\n" for entry in entries) + generated)
    run = run_tool(program, options=[*BOUNDS, *POOLS, f"--suppressions={path}"])
    hidden = {"write_past", "fill_past", "strncpy", "kernel_writes", "read_back"}
    hidden |= {"delete_for_array", "free_for_new", "aligned_delete_for_array"}
    assert markers_found(run) == EXPECTED.keys() - hidden


def test_report_formats_and_baseline(checked, tmp_path):
    def report(*arguments, status):
        command = ["python3", "-m", "undefgrind.report", *arguments]
        return run_command(*command, env={"PYTHONPATH": ROOT / "vgtool/python"}, cwd=tmp_path, status=status)

    def save(name, records):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))

    new = checked.finding_at(use("write_past"))
    save("all.jsonl", checked.records)
    report("all.jsonl", "--html=r.html", "--sarif=r.sarif", "--junit=r.xml", "--markdown=r.md", status=1)
    for name in "r.html", "r.sarif", "r.xml", "r.md":
        assert "one element past the end of 8 Items" in (tmp_path / name).read_text()
    rules = {
        rule["id"]: rule
        for rule in json.loads((tmp_path / "r.sarif").read_text())["runs"][0]["tool"]["driver"]["rules"]
    }
    assert "external/cwe/cwe-787" in rules["InvalidWrite"]["properties"]["tags"]

    report("all.jsonl", "--baseline=baseline.json", "--update-baseline", status=0)
    report("all.jsonl", "--baseline=baseline.json", status=0)
    other = new | {"fingerprint": "0" * 16, "text_fingerprints": [], "previous_fingerprints": []}
    save("more.jsonl", [*checked.records[:-1], other, checked.records[-1]])
    assert "1 new" in report("more.jsonl", "--baseline=baseline.json", status=None).stdout


NAMED = {
    "fill_loop": ("InvalidWrite", "items", "[8].stamp"),
    "constant_count": ("InvalidWrite", "slots", "[4].id"),
    "wide_element": ("InvalidRead", "swarm", "[8].mass"),
    "before_start": ("InvalidWrite", "samples", "[-1]"),
    "size_of_pointer": ("InvalidWrite", "node", "next"),
    "forgotten_sizeof": ("InvalidWrite", "counts", "[3]"),
    "flexible_array": ("InvalidWrite", "message", "text[8]"),
    "no_room_for_terminator": ("InvalidWrite", "copy", "[6]"),
    "formatted": ("InvalidWrite", "title", "[8]"),
    "vector_index": ("InvalidWrite", "rows", "[8].stamp"),
    "stale_reference": ("InvalidRead", "queue", "[1].stamp"),
    "free_in_a_loop": ("InvalidRead", "head", "next"),
    "after_realloc": ("InvalidWrite", "totals", "[3]"),
    "after_reset": ("InvalidRead", "shape", "sides"),
    "printed_after_free": ("InvalidRead", "word", "[0]"),
    "updated_after_free": ("InvalidRead", "tally", "id"),
    "delete_for_malloc": ("MismatchedFree", "record", None),
    "owner_of_an_array": ("MismatchedFree", "levels", None),
    "freed_twice": ("InvalidFree", "twice", None),
    "overlap_in_member": ("Overlap", "packet", "body[2]"),
    "overlap_on_stack": ("Overlap", "line", "[2]"),
    "overlap_in_global": ("Overlap", "history", None),
}


IN_OBJECTS = {
    "member_buffer": ("InvalidWrite", "Image::pixels", "[256]"),
    "through_a_wrapper": ("InvalidWrite", "table->jobs", "[8].tries"),
    "rows_of_a_grid": ("InvalidWrite", "grid", "[8][1]"),
    "aligned": ("InvalidRead", "lanes", "[8]"),
    "last_member": ("InvalidWrite", "job", "owner[20]"),
    "text_of_freed": ("InvalidRead", "done", "owner[2]"),
    "with_destructors": ("InvalidRead", "names", "[8]"),
    "erased_from_map": ("InvalidWrite", "pending", "second.tries"),
    "popped_from_list": ("InvalidRead", "waiting", "tries"),
    "last_owner_gone": ("InvalidWrite", "shared", "tries"),
    "old_characters": ("InvalidRead", "path", None),
    "unique_array": ("InvalidWrite", "counts", "[8]"),
    "read_from_file": ("InvalidWrite", "samples", "[8]"),
    "in_a_thread": ("InvalidWrite", "task", "id"),
    "past_a_chunk": ("InvalidWrite", "batch", "[2].tries"),
    "freed_chunk": ("InvalidWrite", "single", "tries"),
    "virtual_call": ("InvalidRead", "widget", None),
    "empty_block": ("InvalidWrite", "nothing", None),
}


def run_and_check_names(source, build, named):
    run = run_tool(compile_program(source, build=build, flags=["-fno-optimize-sibling-calls"]), options=BOUNDS)
    for name, wanted in named.items():
        finding = run.finding_at(use(name, source))
        assert (finding["kind"], finding.origin["variable"], finding.origin.get("path")) == wanted
        assert finding.origin["certain"], name
        assert finding.origin["kind"] == "global" or finding.origin_lines & marked(source, f"ORIGIN {name}")
    assert len(run.findings) == len(named), run.stderr
    return run


def slow_but(quick, builds):
    return [build if build == quick else pytest.param(build, marks=pytest.mark.slow) for build in builds]


@pytest.mark.parametrize("build", slow_but("clang-O2", BUILDS))
def test_names(build):
    run = run_and_check_names(NAMES, build, NAMED)
    assert "too small for the 24-byte Node" in run.finding_at(use("size_of_pointer", NAMES))["message"]


@pytest.mark.parametrize("build", slow_but("gcc-O0", ["gcc-O0", "gcc-O2", "clang-O2"]))
def test_names_in_classes_containers_and_pools(build):
    source = PROGRAMS / "bounds_objects.cpp"
    run = run_and_check_names(source, build, IN_OBJECTS)
    assert "*widget (vtable pointer)" in run.finding_at(use("virtual_call", source))["message"]


def test_without_lines_an_unrolled_loop_is_one_finding_for_each_block():
    run = run_tool(compile_program(PROGRAMS / "unrolled.c", build="gcc-O2", flags=["-g0"]), options=BOUNDS)
    assert [(finding["kind"], finding.origin["kind"]) for finding in run.findings] == [
        ("InvalidRead", "freed"),
        ("InvalidRead", "heap"),
    ]
    assert sorted(run.records[-1]["uses"].values()) == [4, 8]


@pytest.mark.parametrize("build", slow_but("gcc-O2", BUILDS))
def test_bugs_in_hot_code(build, tmp_path):
    source = PROGRAMS / "hot_bounds.c"
    program = compile_program(source, build=build, flags=["-fno-builtin", "-fno-optimize-sibling-calls"])
    run = run_tool(program, options=["--check=bounds,leaks", "--hot-after=20"], status=-signal.SIGSEGV, cwd=tmp_path)
    kinds = {"write_freed": "InvalidWrite", "read_freed": "InvalidRead", "write_past": "InvalidWrite"}
    kinds |= {"null": "InvalidRead", "lost": "Leak_DefinitelyLost"}
    assert {name: run.finding_at(use(name, source))["kind"] for name in kinds} == kinds
    assert list(run.records[-1]["uses"].values()) == [1] * len(kinds)


class TestFatalAccess:
    SOURCE = PROGRAMS / "fatal_access.c"

    def run(self, scenario, folder, options=BOUNDS, status=-signal.SIGSEGV):
        program = compile_program(self.SOURCE, build="gcc-O2")
        return run_tool(program, scenario, options=options, status=status, cwd=folder)

    @pytest.mark.parametrize(
        ("scenario", "headline", "message"),
        [
            ("null", "Invalid read of size 4", "A read of address 0x8, probably through a null pointer"),
            ("garbage", "Invalid write of size 8", "A write to memory that is not mapped"),
            ("unmapped", "Invalid read of size 1", "A read of memory that is not mapped"),
            ("far", "Invalid write of size 4", "cells[68719476736], 68719476729 elements past the end of 8 ints"),
        ],
    )
    def test_it_is_a_finding(self, scenario, headline, message, tmp_path):
        run = self.run(scenario, tmp_path)
        assert run.findings == [run.finding_at(use(scenario, self.SOURCE))]
        assert run.findings[0]["headline"] == headline
        assert message in run.findings[0]["message"]

    def test_other_faults_are_not(self, tmp_path):
        assert not self.run("handled", tmp_path, status=0).findings
        assert not self.run("overflow", tmp_path).findings
        assert not self.run("null", tmp_path, options=[]).findings


class TestByDefault:
    def test_a_branch_on_what_lies_outside_is_a_finding(self):
        run = run_tool(compile_program(PAST_THE_END))
        messages = {
            "after": "A read of scores[5], one element past the end of 5 ints",
            "before": "A read of scores[-1], one element before the start of 5 ints",
            "middle": "A read of middle[100001], 2 elements past the end of 100000 ints",
            "huge": "A read of huge[5242880], one element past the end of 5242880 ints",
        }
        for name, message in messages.items():
            finding = run.finding_at(use(name, PAST_THE_END))
            assert (finding["kind"], finding["message"]) == ("UninitCondition", message)
        assert run.finding_at(use("after", PAST_THE_END)).origin_lines & marked(PAST_THE_END, "ORIGIN after")
        assert len(run.findings) == len(messages), run.stderr

    def test_the_check_is_off(self, program):
        run = run_tool(program, "as in Memcheck", options=["--show-mismatched-frees=yes", "--freelist-vol=100000000"])
        assert {finding["kind"] for finding in run.findings} <= {"UninitCondition", "SyscallParam"}
        assert "unless you add --check=bounds" in run.stderr


@pytest.mark.parametrize("options", [[], BOUNDS])
def test_string_functions_are_clean_in_a_c_library_without_symbols(options, tmp_path):
    """The core finds a library's debug information by its build id and its debug link, so the copies have neither."""
    program = compile_program(PAST_THE_END, build="gcc-O2", flags=["-fno-builtin"])
    libraries = re.findall(r"(/\S+/(?:libc\.so|ld-linux)\S+)", output_of("ldd", program))
    for library in libraries:
        image = Path(library).read_bytes().replace(b".gnu_debuglink", b".gnu_debugnone")
        build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", output_of("readelf", "-n", library))[1])
        (tmp_path / Path(library).name).write_bytes(image.replace(build_id, bytes(len(build_id))))
    [loader] = tmp_path.glob("ld-linux*")
    loader.chmod(0o755)
    flags = ["-fno-builtin", f"-Wl,--dynamic-linker={loader},-rpath,{tmp_path}"]
    run_tool(compile_program(PAST_THE_END, build="gcc-O2", flags=flags), "strings", options=options).assert_clean()
