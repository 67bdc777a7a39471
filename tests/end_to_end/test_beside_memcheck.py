"""On installed programs, the lost totals are Memcheck's, and Memcheck reports each invalid access too.

docs/leaks.md has the result. `scripts/test --slow -n 0 -s tests/end_to_end/test_beside_memcheck.py` prints its rows.
"""

import re

import pytest
from test_real_programs import COMMANDS, SYSTEM_PATH, folder, parameters  # noqa: F401 (a fixture)

from harness import build_folder, launcher, require_program, run_command, valgrind

pytestmark = pytest.mark.slow

# Most of the other programs free everything, or keep it reachable. These were chosen because they may not.
UNTIDY_COMMANDS = r"""
as -o /dev/null small.s
ld -shared -o small.so small.o
ar rc small.a small.o
nm -D /bin/true
gcc -### -O2 -c small.c
ninja -n -f small.ninja
ocamlrun -version
ls -lR repository/.git/refs
"""
THREADED_COMMANDS = r"""
git -C repository grep --threads=3 -c abc HEAD HEAD~
pzstd -p 2 -c words
ld.gold --threads --thread-count=2 -shared -o small.so small.o
perl -Mthreads -e 'print $_->join for map { threads->create(sub { scalar reverse "ab$_[0]" }, $_) } 1..2'
python3 -S -c 'import threading as t; [t.Thread(target=print, args=[n]).start() for n in range(3)]'
"""
MORE_FILES = {
    "small.c": "int twice(int n) { return 2 * n; }\n",
    "small.ninja": "rule copy\n  command = cp $in $out\nbuild copied: copy words\n",
}
# Whatever makes two runs allocate differently.
SAME_RUN = {"PERL_HASH_SEED": "0", "PYTHONHASHSEED": "0", "PYTHONMALLOC": "malloc", "PYTHONDONTWRITEBYTECODE": "1"}
BAD_ACCESS = re.compile(
    r"(?m)^==\d+== (Invalid (?:read|write|free)|Mismatched free|Source and dest|.* unaddressable byte)"
)


@pytest.fixture(scope="module")
def inputs(folder):  # noqa: F811
    for name, text in MORE_FILES.items():
        (folder / name).write_text(text)
    run_command("gcc", "-g", "-fPIC", "-S", "small.c", cwd=folder)
    run_command("gcc", "-c", "small.s", cwd=folder)
    return folder


def lost(log):
    """The bytes and blocks that are definitely, indirectly and possibly lost."""
    if "no leaks are possible" in log:
        return [(0, 0)] * 3
    amounts = re.findall(r"ly lost: (\d+) bytes in (\d+) blocks", log.replace(",", ""))
    assert len(amounts) == 3, log
    return [(int(size), int(count)) for size, count in amounts]


@pytest.mark.parametrize("command", parameters(COMMANDS + UNTIDY_COMMANDS.lstrip() + THREADED_COMMANDS.lstrip()))
def test_program(command, inputs):
    require_program(command[0])

    def log_of(*tool):
        (inputs / "small.a").unlink(missing_ok=True)
        options = ["--log-file=../log", "--child-silent-after-fork=yes", "--leak-check=summary", "--vgdb=no"]
        environment = SYSTEM_PATH | SAME_RUN | {"VALGRIND_LIB": build_folder() / "lib"}
        run = run_command(*tool, *options, *command, env=environment, cwd=inputs, status=None)
        return run.returncode, (inputs.parent / "log").read_text()

    status, ours = log_of(launcher(), "--check=bounds,leaks")
    peers_status, peers = log_of(valgrind(), "--tool=memcheck")
    accesses, peers_accesses = BAD_ACCESS.findall(ours), BAD_ACCESS.findall(peers)
    print(f"\n{command[0]}: {lost(ours)} {accesses}; Memcheck: {lost(peers)} {peers_accesses}")
    assert status == peers_status == (command[0] == "diff"), ours
    assert set(accesses) <= set(peers_accesses), ours
    assert lost(ours)[:2] == lost(peers)[:2]
