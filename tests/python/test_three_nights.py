"""Three nights of a CMake and GoogleTest project, run by the example for cron."""

import re
import shutil

from harness import ROOT, require_program, run_command

EXAMPLES = ROOT / "examples/nightly"


def test_a_bug_appears_is_accepted_and_is_fixed(copy_of, installed, tmp_path):
    require_program("cmake")
    project, work = copy_of("sampler", to="my project"), tmp_path / "night shift"
    baseline = shutil.copy(EXAMPLES / "undefgrind-baseline.json", project)
    correct = (project / "sampler.cpp").read_text()

    def night(number, bugs, status):
        """The mail that cron would send, and the findings as (state, fingerprint, field)."""
        kept = [line for line in correct.splitlines(True) if not any(f"// {bug}" in line for bug in bugs)]
        (project / "sampler.cpp").write_text("\n" * number + "".join(kept))  # every line moves every night
        mail = run_command(EXAMPLES / "cron.sh", project, work, env=installed, status=status, timeout=900).stdout
        assert "100% tests passed" in (work / "latest/tests.log").read_text()
        summary = (work / "latest/report.log").read_text()
        return mail, re.findall(r"(?m)^(NEW|KNOWN|FIXED) (\w+) .*?(\w+::\w+)", summary)

    def update(*options):
        run_command("undefgrind-report", work / "latest/reports", "--baseline", baseline, *options, env=installed)

    mail, [(state, first, field)] = night(1, ["FIRST"], status=1)
    assert (state, field) == ("NEW", "Stats::sampling_ms")
    assert "Failed: 1 new, 0 known, 0 fixed" in mail and "--gtest_filter=Stats.CountsTokens" in mail
    assert "sampling_ms" in (work / "latest/report.html").read_text()

    update("--accept", first)
    mail, [(state, _, field), known] = night(2, ["FIRST", "SECOND"], status=1)
    assert (state, field) == ("NEW", "Options::seed")
    assert known == ("KNOWN", first, "Stats::sampling_ms")

    assert night(3, [], status=0) == ("", [("FIXED", first, "Stats::sampling_ms")])
    update("--update-baseline")
    assert (project / "undefgrind-baseline.json").read_text() == (EXAMPLES / "undefgrind-baseline.json").read_text()
