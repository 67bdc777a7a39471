"""Stores what a released version writes. See README.md."""

import json
import re
import sys
from pathlib import Path

from subjects import STORED, SUBJECTS, command_of

from harness import ROOT, run_command


def record(release, subject):
    folder = STORED / subject
    folder.mkdir(parents=True)
    report, baseline = folder / "report.jsonl", folder / "baseline.json"
    run_command(release / "scripts/run", "-q", f"--report-file={report}", *command_of(subject), cwd=ROOT)
    text = report.read_text().replace(str(release), "/opt/undefgrind").replace(str(ROOT), "/project")
    text = text.replace(sys.base_prefix, "/opt/python") if sys.base_prefix != "/usr" else text
    report.write_text(re.sub(r"/tmp/python-build[^/]*", "/build", text))

    run_command(release / "scripts/report", report, "--baseline", baseline, "--update-baseline")
    document = json.loads(baseline.read_text())
    for number, entry in enumerate(document["findings"], 1):
        entry |= {"note": f"déjà vu {number}", "ticket": number}
    baseline.write_text(json.dumps(document, indent=2, ensure_ascii=False) + "\n")

    findings = [record for record in map(json.loads, report.read_text().splitlines()) if record["record"] == "finding"]
    (folder / "generated.supp").write_text("".join(finding["suppression"] for finding in findings))
    entry = "{{\n   known-{0}\n   undefgrind:Any\n   fingerprint:{0}\n   ...\n}}\n"
    (folder / "fingerprints.supp").write_text("".join(entry.format(finding["fingerprint"]) for finding in findings))


if __name__ == "__main__":
    for subject in sys.argv[2:] or SUBJECTS:
        record(Path(sys.argv[1]).resolve(), subject)
