"""Installed programs give their native output and no finding."""

import os
import random
import shlex
import shutil
from pathlib import Path

import pytest

from harness import SHARED_PROGRAMS, compile_program, require_program, run_command, run_tool

PROGRAMS = Path(__file__).parent / "programs"
SYSTEM_PATH = {"PATH": os.defpath + os.pathsep + os.environ["PATH"], "LC_ALL": "C.UTF-8"}

COMMANDS = r"""
sort -k2 --parallel=2 words
xz -T2 --block-size=32KiB -c words
zstd -T2 -9 -c words
git -C repository log -p --stat --word-diff
openssl enc -aes-256-cbc -pbkdf2 -S 0011223344556677 -k secret -in words
bash -c 'declare -A n; while read -r a b; do ((n[${a:0:1}] += b)); done < <(head -99 words); declare -p n'
awk '{ n[substr($1, 1, 2)] += sqrt($2) } END { for (k in n) printf "%s %.3f\n", k, n[k] }' words
perl -ne '$n{$1}++ while /(\w)\1/g; END { print map "$_ $n{$_}\n", sort keys %n }' words
sqlite3 :memory: 'CREATE TABLE t(w, n)' '.separator " "' '.import words t' 'SELECT n % 9, max(w) FROM t GROUP BY 1'
python3 -c 'import json, zlib; print(zlib.crc32(zlib.compress(json.dumps(sorted(open("words"))).encode())), 7**99)'
bzip2 -c words
gzip -nc words
tar -cf - words data.json
grep -Ein '(ab|é)+.?c [0-9]{3}$' words
sed -E 's/(.)(.*) (.*)/\3 \U\2\1/' words
diff -u words fewer-words
find repository -name '[a-z]*' -size -100k -printf '%p %s\n'
sha512sum words
iconv -f UTF-8 -t UTF-16 words
jq -c 'group_by(.n % 5) | map({count: length, longest: (map(.word | length) | max)})' data.json
xmllint --xpath 'sum(//w[contains(., "ab")]/@n)' data.xml
bc -lq pi.bc
m4 count.m4
make -n -f rules.mk
tclsh words.tcl
lua5.4 -e 'local t = {} for l in io.lines("words") do t[#t + 1] = l:upper() end table.sort(t) print(t[100])'
objdump -d /bin/true
readelf -aW /bin/true
curl -s file:///etc/passwd
cmake -E sha256sum words
"""
SLOW_COMMANDS = r"""
java -Xmx64m --version
gdb -nx -batch -ex 'info files' /bin/true
vim -u NONE -es -c '%s/a/b/g' -c 'sort' -c '1,9p' -c 'q!' words
"""
FILES = {
    "pi.bc": "scale = 200\n4 * a(1)\n",
    "count.m4": "define(`down', `ifelse($1, 0, , `$1 down(decr($1))')')down(200)\n",
    "rules.mk": "all: $(addsuffix .x,$(sort $(wildcard *.*)))\n%.x: %\n\techo $< $@\n",
    "words.tcl": "puts [lrange [lsort -dictionary [split [read [open words]] \\n]] 1 9]\n",
}


def parameters(commands, *marks):
    return [pytest.param(shlex.split(c), id=c.split()[0], marks=marks) for c in commands.strip().splitlines()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    rng = random.Random(1)
    rows = [("".join(rng.choices("abcdeé", k=rng.randint(1, 40))), rng.randrange(1000)) for _ in range(3000)]
    lines = [f"{word} {n}\n" for word, n in rows]
    generated = {
        "words": "".join(lines),
        "fewer-words": "".join(line for line in lines if "abc" not in line),
        "data.json": "[" + ",".join(f'{{"word": "{word}", "n": {n}}}' for word, n in rows) + "]",
        "data.xml": "<all>" + "".join(f'<w n="{n}">{word}</w>' for word, n in rows) + "</all>",
    }
    for name, text in (FILES | generated).items():
        (folder / name).write_text(text, encoding="utf-8")

    git = ["git", "-C", folder / "repository", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run_command("git", "init", folder / "repository")
    for name in ["words", "fewer-words"]:
        shutil.copy(folder / name, folder / "repository/words")
        run_command(*git, "add", ".")
        run_command(*git, "commit", "--no-gpg-sign", "-m", name)
    return folder


def assert_as_native(*command, env=None, cwd=None):
    keywords = {"env": SYSTEM_PATH | (env or {}), "cwd": cwd}
    native = run_command(*command, status=None, **keywords)
    assert native.stdout_bytes, native.stderr
    run = run_tool(*command, status=native.returncode, **keywords)
    assert run.stdout_bytes == native.stdout_bytes
    run.assert_clean()


@pytest.mark.parametrize("command", parameters(COMMANDS) + parameters(SLOW_COMMANDS, pytest.mark.slow))
def test_debian_program(command, folder):
    require_program(command[0])
    assert_as_native(*command, cwd=folder)


def test_jit_compiler():
    assert_as_native(require_program("node"), PROGRAMS / "hot_loop.js")


@pytest.mark.parametrize(("compiler", "source"), [("rustc", "word_count.rs"), ("gfortran", "heat.f90")])
def test_other_language(compiler, source, tmp_path):
    run_command(require_program(compiler), "-g", "-O", PROGRAMS / source, "-o", tmp_path / "program")
    assert_as_native(tmp_path / "program")


def test_ocaml(tmp_path):
    """Its runtime pops a return address and takes it back at each call into C."""
    source = shutil.copy(PROGRAMS / "word_count.ml", tmp_path)
    run_command(require_program("ocamlopt"), "-g", source, "-o", tmp_path / "program")
    assert_as_native(tmp_path / "program")
    assert_as_native(tmp_path / "program", env={"OCAMLRUNPARAM": "b,s=4k"})


@pytest.mark.parametrize("library", ["libjemalloc.so.2", "libtcmalloc_minimal.so.4"])
def test_other_allocator(library):
    path = Path(run_command("gcc", f"-print-file-name={library}").stdout.strip())
    if not path.is_absolute():
        require_program(library)
    linking = ["-pthread", "-Wl,--no-as-needed", path]
    assert_as_native(
        compile_program(SHARED_PROGRAMS / "client_control.cpp", build="gcc-O2", flags=linking), "exceptions"
    )
    [finding] = run_tool(compile_program(SHARED_PROGRAMS / "processes.c", flags=linking), "use").findings
    assert finding.origin["kind"] == "heap"
