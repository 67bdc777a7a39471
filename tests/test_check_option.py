"""--check=LIST takes the words that the usage lists, and no others."""

import re

import pytest

from harness import launcher, run_command, run_tool


@pytest.fixture(scope="module")
def words():
    usage = run_command(launcher(), "--help").stdout
    return re.findall(r"(?m)^ {8}(\w+) ", re.search(r"--check=WORD.*\n((?: {8}.*\n)+)", usage)[1])


def test_takes_each_word_and_may_be_repeated(words):
    assert "all" in words
    run_tool("true", options=["--check=" + ",".join(words), "--check=all"]).assert_clean()


@pytest.mark.parametrize(
    ("value", "message"),
    [("all,al", "no check called 'al'"), ("", "an empty word"), ("all,", "an empty word")],
)
def test_refuses_other_words(words, value, message):
    run = run_tool("true", options=[f"--check={value}"], status=1)
    assert f"{message}. The checks are: {', '.join(words)}\n" in run.stderr
