"""Makes each test a scope of the tool's (docs/reports.md), and turns what is found in it into a failure."""

import os
from collections.abc import Generator
from typing import Any

import pytest

from .. import _client
from .trail import REPORT_VARIABLE, Trail, baseline_test, fingerprints_in

Wrapper = Generator[None, Any, None]

_UNCHECKED = (
    "--undefgrind: this process is not under the tool. Start pytest by itself, and it starts the tool for its local"
    " workers; if you start the tool, give it --trace-children=yes."
)


class Guard:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.test: str | None = None
        self.has_run_a_test = False
        self.outside: list[str] = []  # findings of no test: at start-up, in an import, between tests
        self.is_known = baseline_test(config)
        path = os.environ.get(REPORT_VARIABLE)
        self.trail = Trail(path) if path and _client.is_running() else None

    def switch_to(self, test: str | None) -> list[str]:
        """Begins a scope, and returns the texts of what was found in the last one."""
        count, own_text = _client.scope_findings(), _client.scope_text()
        _client.begin_scope(test)
        hits = list(self.trail.new_hits()) if self.trail else []
        own = {hit["fingerprint"] for hit in hits if hit["pid"] == os.getpid()}
        known = {found.current for found in fingerprints_in(hits) if self.is_known(found)}
        texts = [own_text] if count > len(own & known) else []
        # A forked child knows which test it came from. One that has called exec does not.
        in_children = {
            hit["fingerprint"]: f"In child process {hit['pid']}: {hit['text']}"
            for hit in hits
            if hit["fingerprint"] not in own | known and hit.get("test", self.test) == self.test
        }
        texts += in_children.values()
        self.test = test
        return [text.strip() for text in texts]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        if not self.has_run_a_test:
            _client.search_for_leaks()  # what the imports have lost is not the first test's fault
        self.has_run_a_test = True
        self.outside += self.switch_to(item.nodeid)
        yield
        self.outside += self.switch_to(None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        if not _client.is_running():
            pytest.fail(_UNCHECKED, pytrace=False)

    # Outermost, so that a skip or an xfail cannot hide a finding.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Wrapper:
        report: pytest.TestReport = (yield).get_result()
        if call.when == "setup" and report.passed:
            return  # the test runs, and answers for its fixtures
        _client.search_for_leaks()
        text = "\n\n".join(self.switch_to(item.nodeid))
        if not text:
            return
        if report.failed:
            report.sections.append(("undefgrind", text))
            return
        failure = pytest.CallInfo.from_call(lambda: pytest.fail(f"undefgrind: {text}", pytrace=False), call.when)
        assert failure.excinfo
        report.outcome, report.longrepr = "failed", item.repr_failure(failure.excinfo)
        vars(report).pop("wasxfail", None)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.outside += getattr(node, "workeroutput", {}).get("undefgrind", [])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.outside += self.switch_to(None)
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["undefgrind"] = self.outside
        elif self.outside and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.outside:
            terminalreporter.section("undefgrind: findings outside any test", red=True)
            terminalreporter.line("\n\n".join(dict.fromkeys(self.outside)))
