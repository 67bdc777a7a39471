"""undefgrind-report on very many findings: its memory, and what its outputs leave out."""

import gzip
import hashlib
import json
import re
import sys

import pytest
from made_up import REPORT, finding, frame, process, report, write
from readers import junit_outcomes

from harness import run_command
from undefgrind.report import merge, model, sarif, sources

PEAK_KIB = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def fingerprint(number):
    return hashlib.sha1(b"%d" % number).hexdigest()[:16]


def bare(number):
    return {"record": "finding", "kind": "UninitValue", "fingerprint": fingerprint(number), "message": f"m{number}"}


def test_memory_grows_little_with_each_finding(tmp_path):
    def peak_bytes(count):
        stack = [frame(f"function_{n}", "runner.cpp", n) for n in range(12)]
        findings = (finding(fingerprint(n), use={"stack": stack}, text="line\n" * 800) for n in range(count))
        command = [REPORT, write(tmp_path / "r", process(*findings)), "--junit=j", "--markdown=m", "--sarif=s"]
        status, kib = run_command(sys.executable, "-c", PEAK_KIB, *command, cwd=tmp_path).stdout.split()
        assert status == "1"
        return 1024 * int(kib)

    # One of these records takes 15 KB when parsed. 100,000 findings at 4 KB each are well under 1 GiB.
    assert (peak_bytes(1500) - peak_bytes(500)) / 1000 < 4000


def test_the_page_says_what_it_leaves_out_and_has_the_new_findings_first(tmp_path):
    arguments = [tmp_path / "r", "--baseline", tmp_path / "baseline.json"]
    entries = [{"fingerprint": fingerprint(n)} for n in range(5000)]
    (tmp_path / "baseline.json").write_text(json.dumps({"undefgrind_baseline": 1, "findings": entries}))
    write(tmp_path / "r", process(*map(bare, range(6200))))
    summary = report(*arguments, "--html=page", "--junit=junit", status=1, cwd=tmp_path).stdout
    page = (tmp_path / "page").read_text()
    assert "first 1,000 findings, new ones first, and lists 5,000 more. It leaves out 0 new and 200 known." in page
    assert re.findall(r'class="badge (\w+)"', page) == ["new"] * 1200 + ["known"] * 4800
    assert len(re.findall("(?m)^NEW ", summary)) == 1200 and "also explains the next 200 new findings" in summary
    assert len(junit_outcomes(tmp_path / "junit")) == 6201


def test_large_findings_do_not_make_a_large_page(tmp_path):
    file = write(tmp_path / "r", process(*(bare(n) | {"text": "x" * 200_000} for n in range(100))))
    page = report(file, "--html=-", status=1).stdout
    assert len(page) < 9_000_000 and "first 40 findings, new ones first, and lists 60 more" in page


@pytest.mark.parametrize(("limit", "value"), [("_MOST_RESULTS", 50), ("_MOST_COMPRESSED_BYTES", 150_000)])
def test_sarif_stays_within_its_limits_and_says_so(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(sarif, limit, value)
    records = (bare(n) | {"message": hashlib.shake_128(b"%d" % n).hexdigest(1000)} for n in range(300))
    merged = model.Report(sources.Sources("/project"))
    merge.merge([str(write(tmp_path / "r", process(*records)))], merged)
    text = "".join(sarif.render(merged))
    [run] = json.loads(text)["runs"]
    [notice] = run["invocations"][0]["toolExecutionNotifications"]
    assert notice["message"]["text"].startswith(f"{300 - len(run['results'])} new and 0 known findings are left out")
    if limit == "_MOST_RESULTS":
        assert len(run["results"]) == 50
    else:
        assert 100_000 < len(gzip.compress(text.encode())) < 200_000  # zlib holds back a block of its output
