"""A build in which the tool's wraps of Valgrind's core would not work is refused, with the reason."""

import re
import shutil
from pathlib import Path

import pytest

from harness import ROOT, build_folder, output_of, run_command, valgrind, valgrind_variable

TOOL = "undefgrind-amd64-linux"


def test_a_wrap_that_is_not_in_effect_stops_the_run(tmp_path):
    """Links the tool again, without one --wrap."""
    symbol = "vgPlain_get_n_errs_found"
    for file in (build_folder() / "lib").iterdir():
        if file.name != TOOL:
            (tmp_path / file.name).symlink_to(file)
    steps = output_of("make", "-C", build_folder(), "-n", "V=1", "-o", "Makefile", "-W", "Makefile", f"lib/{TOOL}")
    [link] = [line for line in steps.replace("\\\n", " ").splitlines() if f"-o lib/{TOOL}" in line]
    link = link.replace(f"--wrap={symbol}", f"--defsym=__real_{symbol}={symbol}")
    run_command("sh", "-c", link.replace(f"-o lib/{TOOL}", f"-o '{tmp_path / TOOL}'"), cwd=build_folder())

    run = run_command(valgrind(), "--tool=undefgrind", "true", env={"VALGRIND_LIB": tmp_path}, status=1)
    assert re.findall(r"the wrap of (\w+) is not in effect", run.stderr) == [symbol]


@pytest.mark.parametrize(
    ("flags", "reason"), [(["-flto"], "hold no machine code"), ([], "vgPlain_load_suppressions from m_main.o")]
)
def test_configure_refuses_archives_that_cannot_be_wrapped(tmp_path, flags, reason):
    """Puts another m_main.o into a copy of the core's archive."""
    build_folder()
    archives = tmp_path / "lib/valgrind"
    archives.mkdir(parents=True)
    for archive in (Path(valgrind_variable("libdir")) / "valgrind").glob("*-amd64-linux.a"):
        shutil.copyfile(archive, archives / archive.name)
    core = archives / "libcoregrind-amd64-linux.a"
    [member] = [name for name in output_of("ar", "t", core).split() if name.endswith("-m_main.o")]
    run_command("gcc", *flags, "-c", "-xc", "-", "-o", tmp_path / member, stdin=b"void valgrind_main(void) {}")
    run_command("ar", "r", core, tmp_path / member)
    description = (Path(valgrind_variable("pcfiledir")) / "valgrind.pc").read_text()
    (tmp_path / "valgrind.pc").write_text(re.sub(r"(?m)^libdir=.*", f"libdir={tmp_path}/lib", description))

    run = run_command(ROOT / "build/source/configure", cwd=tmp_path, env={"PKG_CONFIG_PATH": tmp_path}, status=1)
    assert reason in run.stderr
    assert "without --enable-lto" in run.stderr
