"""undefgrind-report as `make install` leaves it, and as pip installs it from there."""

import sys

from harness import build_folder, run_command
from made_up import finding, process, write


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

    make("uninstall-local")
    assert not [path for path in prefix.rglob("*") if not path.is_dir()]
