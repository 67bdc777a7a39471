"""pytest --undefgrind: runs the tests under the tool, and fails each one that uses uninitialised memory.

Every pytest run loads this module, so it imports the others only when asked to.

    launch   in the pytest that the user started: puts a second pytest, or xdist's workers, under the tool
    guard    in a pytest that is under the tool: ties findings to tests
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("undefgrind", "uses of uninitialised memory").addoption
    add("--undefgrind", action="store_true", help="run the tests under undefgrind, and fail those with a finding")
    add(
        "--undefgrind-option",
        action="append",
        default=[],
        metavar="OPTION",
        help="an option for the tool, as in --undefgrind-option=--suppressions=known.supp; repeatable",
    )
    add("--undefgrind-reports", metavar="FOLDER", help="keep the reports there, for undefgrind-report")
    add("--undefgrind-baseline", metavar="FILE", help="findings in this baseline of undefgrind-report's do not fail")
    add("--undefgrind-launcher", metavar="PROGRAM", help="the command undefgrind, if it is not on PATH")
    parser.addini("undefgrind_options", "options for the tool, with --undefgrind", type="args")


def pytest_cmdline_main(config: pytest.Config) -> int | None:
    if not _is_enabled(config):
        return None
    from .. import is_running
    from .launch import run_again

    is_for_workers = config.getoption("dist", "no") != "no" and config.getoption("tx", None)
    return None if is_running() or is_for_workers or hasattr(config, "workerinput") else run_again(config)


def pytest_configure(config: pytest.Config) -> None:
    if not _is_enabled(config):
        return
    from .. import is_running
    from .guard import Guard
    from .launch import Workers, refuse_launch_options

    config.pluginmanager.register(Guard(config), "undefgrind-guard")
    if is_running():
        refuse_launch_options(config)
    elif not hasattr(config, "workerinput"):
        config.pluginmanager.register(Workers(config), "undefgrind-workers")


def _is_enabled(config: pytest.Config) -> bool:
    runs_no_test = ("help", "version", "collectonly", "markers", "showfixtures", "show_fixtures_per_test", "cacheshow")
    return config.getoption("undefgrind") and not any(config.getoption(name, None) for name in runs_no_test)
