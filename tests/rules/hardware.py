"""Compares a tool's shadow with what the CPU does.

Run as a program, it prints the table in docs/rules.md. Given families, it prints their instructions' needless bits.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from instructions import EXACT_ORIGINS, FAMILIES, operand_bytes  # noqa: E402

from harness import compile_program, run_command, run_tool, valgrind  # noqa: E402

SEED = 1
STATE_BYTES = 160
COLUMNS = ["varying", "missed", "needless", "traced", "misblamed"]
CPU_FLAGS = ["avx2", "bmi1", "bmi2", "abm", "fma", "f16c", "adx", "aes", "pclmulqdq", "movbe"]
ROWS = [(family, instruction) for family, instructions in FAMILIES.items() for instruction in instructions]
REGISTERS = {"ymm0": 32, "ymm1": 64, "ymm2": 96, "rax": 128, "rcx": 136, "rdx": 144}


def assembly():
    """A function for each instruction that runs it on a State, and their table."""
    moves = [("vmovups" if name[0] == "y" else "mov", name, f"[rdi + {offset}]") for name, offset in REGISTERS.items()]
    load = "".join(f"{move} {name}, {place}\n" for move, name, place in moves) + "push [rdi + 152]; popf"
    store = "pushf; pop [rdi + 152]\n" + "".join(f"{move} {place}, {name}\n" for move, name, place in moves)
    lines = [".intel_syntax noprefix", '.section .note.GNU-stack, ""', ".bss", ".balign 64", "area: .skip 512", ".text"]
    # Indirect jumps keep the shared loads and stores out of the instruction's block.
    lines += ["load_state:", load, "jmp rsi", "store_state:", store, "vzeroupper; ret"]
    for i, (_, instruction) in enumerate(ROWS):
        lines += [
            f"run{i}: lea rsi, [rip + 2f]; jmp load_state",
            f"2: {instruction.text}",
            "lea rsi, [rip + store_state]; jmp rsi",
        ]
    lines += [".data", ".globl instructions, n_instructions", f"n_instructions: .quad {len(ROWS)}", "instructions:"]
    for i, (family, instruction) in enumerate(ROWS):
        lines.append(f".quad run{i}; .long {instruction.flags}")
        lines.append(f".short {int(family in EXACT_ORIGINS)}, {operand_bytes(family, instruction) // 4}")
    return "\n".join(lines) + "\n"


class Experiment:
    def __init__(self, cases_per_instruction, seed=SEED):
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder) / "instructions.s"
            table.write_text(assembly())
            oracle = compile_program(HERE / "oracle.c", table, build="gcc-O2")
            self.check = compile_program(HERE / "check.c", table, build="gcc-O1", flags=["-mpopcnt"])
        self.cases = run_command(oracle, seed, cases_per_instruction).stdout_bytes

    def under_undefgrind(self, *options):
        return run_tool(
            self.check, "origins", options=[f"--suppressions={HERE / 'guilty.supp'}", *options], stdin=self.cases
        )

    def under_memcheck(self):
        return run_command(valgrind(), "-q", "--expensive-definedness-checks=yes", self.check, stdin=self.cases)

    def shadows(self, *tool):
        """For each case, its instruction's text and the undefined bits of its result, as one number."""
        output = run_command(*tool, "-q", self.check, "shadows", stdin=self.cases).stdout_bytes
        case_bytes = len(self.cases) * STATE_BYTES // len(output)
        for i in range(len(output) // STATE_BYTES):
            _, instruction = ROWS[int.from_bytes(self.cases[i * case_bytes : i * case_bytes + 4], "little")]
            yield instruction.text, int.from_bytes(output[i * STATE_BYTES : (i + 1) * STATE_BYTES], "little")


def counts(run):
    """For each row: its family, its text, and what check.c has counted."""
    for (family, instruction), line in zip(ROWS, run.stdout.splitlines(), strict=True):
        numbers = dict(zip(COLUMNS, map(int, line.split()), strict=True))
        yield family, instruction.text, Counter(numbers)


def totals(run):
    by_family = defaultdict(Counter)
    for family, _, numbers in counts(run):
        by_family[family].update(numbers)
    return by_family


def print_table():
    experiment = Experiment(100)
    ours, theirs = totals(experiment.under_undefgrind()), totals(experiment.under_memcheck())
    print("| Family | Instructions | Needless | Memcheck's needless | Missed | Memcheck's missed |")
    print("|---|--:|--:|--:|--:|--:|")
    rows = [
        (
            family,
            len(FAMILIES[family]),
            *(tool[family][key] for key in ["needless", "missed"] for tool in [ours, theirs]),
        )
        for family in FAMILIES
    ]
    for name, *numbers in [*rows, ("all", *map(sum, list(zip(*rows, strict=True))[1:]))]:
        print(f"| {name} | " + " | ".join(f"{number:,}" for number in numbers) + " |")


def print_instructions(families):
    if not set(families) <= set(FAMILIES):
        sys.exit(f"The families are: {', '.join(FAMILIES)}")
    rows = [row for row in counts(Experiment(100).under_undefgrind()) if row[0] in families]
    print("Needless  Missed  Instruction")
    for _, text, bits in sorted(rows, key=lambda row: -row[2]["needless"]):
        print(f"{bits['needless']:8}  {bits['missed']:6}  {text}")


if __name__ == "__main__":
    if sys.argv[1:]:
        print_instructions(sys.argv[1:])
    else:
        print_table()
