"""The Python package as `make install` leaves it, and as pip installs it from there."""

import sys

from made_up import finding, process, write

from harness import build_folder, run_command


def test_installed_copies_work_without_the_checkout(tmp_path):
    def make(target):
        run_command("make", "-C", build_folder(), target, f"DESTDIR={tmp_path}/stage", "prefix=/my prefix")

    make("install-data-local")
    prefix, site = tmp_path / "stage/my prefix", tmp_path / "site"
    archive = prefix / "share/undefgrind/python.tar.gz"
    run_command(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, archive)

    file = write(tmp_path / "r.jsonl", process(finding()))
    for folder, module_path in (prefix, ""), (site, site):
        command = sys.executable, "-S", folder / "bin/undefgrind-report", file, "--html=-"  # -S hides the checkout
        assert "<style>:root" in run_command(*command, env={"PYTHONPATH": module_path}, status=1).stdout

    # The plugin finds the prefix's launcher. This one runs the program without the tool, which must be noticed.
    launcher = prefix / "bin/undefgrind"
    launcher.write_text('#!/bin/bash\nwhile [[ $1 == -* ]]; do shift; done\nexec "$@"\n')
    launcher.chmod(0o755)
    environment = {"PYTHONPATH": site, "PATH": "/usr/bin:/bin"}
    run = run_command(sys.executable, "-m", "pytest", "--undefgrind", "-Werror", cwd=site, env=environment, status=4)
    assert "ran pytest, but not under undefgrind" in run.stderr and "Warning" not in run.stderr + run.stdout
    launcher.unlink()

    make("uninstall-local")
    assert not [path for path in prefix.rglob("*") if not path.is_dir()]
