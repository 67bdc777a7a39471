"""Writes functions of random amd64 instructions. Each takes the 1,024 bytes at RDI as its registers and its memory."""

import random

# By size in bytes. RAX, RCX and RDX are used too, where an instruction needs them.
INTEGERS = [
    {1: "bl", 2: "bx", 4: "ebx", 8: "rbx"},
    {1: "sil", 2: "si", 4: "esi", 8: "rsi"},
    {1: "al", 2: "ax", 4: "eax", 8: "rax"},
    {1: "cl", 2: "cx", 4: "ecx", 8: "rcx"},
    {1: "dl", 2: "dx", 4: "edx", 8: "rdx"},
    {1: "bpl", 2: "bp", 4: "ebp", 8: "rbp"},
    *({1: f"r{n}b", 2: f"r{n}w", 4: f"r{n}d", 8: f"r{n}"} for n in range(8, 16)),
]
SAVED = ["rbx", "rbp", "r12", "r13", "r14", "r15"]
POINTERS = {1: "byte", 2: "word", 4: "dword", 8: "qword", 16: "xmmword", 32: "ymmword"}
CONDITIONS = ["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"]
# fmt: off
PACKED = [
    "pand", "por", "pxor", "pandn", "paddb", "paddw", "paddd", "paddq", "psubb", "psubw", "psubd", "psubq",
    "pmullw", "pmulld", "pcmpeqb", "pcmpeqw", "pcmpeqd", "pcmpeqq", "pcmpgtb", "pcmpgtw", "pcmpgtd", "pcmpgtq",
    "pminub", "pmaxub", "pminsw", "pmaxsw", "pminsd", "pmaxsd", "pminud", "pmaxud", "paddusb", "psubusb", "paddusw",
    "psubusw", "punpcklbw", "punpckhbw", "punpcklwd", "punpckhwd", "punpckldq", "punpckhdq", "punpcklqdq",
    "punpckhqdq", "packsswb", "packuswb", "packssdw", "packusdw", "pshufb",
]
# fmt: on
ARITHMETIC = ["add", "sub", "mul", "div", "min", "max", "cmpeq", "cmplt", "cmple", "cmpunord"]
FUSED = ["fmadd", "fmsub", "fnmadd", "fnmsub", "fmaddsub", "fmsubadd"]


class Writer(random.Random):
    """Each method whose name starts with `some_` gives instructions whose results the manuals define."""

    def size(self, smallest=1):
        return self.choice([size for size in (1, 2, 4, 8) if size >= smallest])

    def register(self, size):
        return self.choice(INTEGERS)[size]

    def memory(self, size):
        return f"{POINTERS[size]} ptr [rdi + {640 + size * self.randrange(384 // size)}]"

    def place(self, size):
        return self.memory(size) if self.random() < 0.3 else self.register(size)

    def operands(self, size):
        limit = 1 << min(8 * size - 1, self.choice([1, 7, 31]))
        if self.random() < 0.3:
            return f"{self.place(size)}, {self.randrange(-limit, limit)}"
        pair = [self.register(size), self.place(size)]
        self.shuffle(pair)
        return ", ".join(pair)

    def vector(self, size):
        return f"{'x' if size <= 16 else 'y'}mm{self.randrange(16)}"

    def vector_place(self, size):
        return self.memory(size) if self.random() < 0.3 else self.vector(size)

    def some_arithmetic(self):
        return f"{self.choice(['add', 'sub', 'and', 'or', 'xor', 'mov'])} {self.operands(self.size())}"

    def some_unary(self):
        return f"{self.choice(['not', 'neg', 'inc', 'dec'])} {self.place(self.size())}"

    def some_use_of_flags(self):
        condition, size = self.choice(CONDITIONS), self.size(2)
        use = self.choice(
            [
                f"set{condition} {self.place(1)}",
                f"cmov{condition} {self.register(size)}, {self.place(size)}",
                f"{self.choice(['adc', 'sbb'])} {self.operands(size)}",
                f"j{condition} 1f; {self.some_arithmetic()}; 1:",
            ]
        )
        between = f"mov {self.register(8)}, {self.memory(8)}"
        return f"{self.choice(['cmp', 'test', 'add', 'sub', 'and'])} {self.operands(self.size())}; {between}; {use}"

    def some_shift(self):
        size = self.size()
        count = self.choice(["cl", self.randrange(1, 8 * size)])
        return f"{self.choice(['shl', 'shr', 'sar', 'rol', 'ror'])} {self.place(size)}, {count}"

    def some_extension(self):
        size = self.choice([1, 2])
        narrow = f"{self.choice(['movzx', 'movsx'])} {self.register(self.size(2 * size))}, {self.place(size)}"
        return self.choice([narrow, narrow, f"movsxd {self.register(8)}, {self.place(4)}", "cqo", "cdq", "xchg ah, cl"])

    def some_address(self):
        scaled = f"{self.register(8)} * {self.size()} + {self.randrange(-999, 999)}"
        return f"lea {self.register(self.size(4))}, [{self.choice(['', self.register(8) + ' + '])}{scaled}]"

    def some_product(self):
        size = self.size(2)
        long = f"{self.choice(['mul', 'imul'])} {self.place(self.size())}"
        return self.choice([long, f"imul {self.register(size)}, {self.place(size)}"])

    def some_division(self):
        divisor, extend = self.choice([("ecx", "cdq"), ("rcx", "cqo")])
        division = self.choice([f"xor edx, edx; div {divisor}", f"{extend}; idiv {divisor}"])
        return f"shr {divisor}, 1; or {divisor}, 1; {division}"

    def some_bit_count(self):
        size = self.size(4)
        return f"{self.choice(['lzcnt', 'tzcnt', 'popcnt', 'blsr', 'blsi'])} {self.register(size)}, {self.place(size)}"

    def some_atomic(self):
        """VEX clears the upper half of RAX after any CMPXCHG of 4 bytes, and the processor only after a failed one."""
        size, op = self.size(), self.choice(["add", "xadd", "cmpxchg"])
        return f"lock {op} {self.memory(size)}, {self.register(size)}" + "; mov eax, eax" * (size == 4)

    def some_packed(self):
        size = self.choice([16, 32])
        return f"v{self.choice(PACKED)} {self.vector(size)}, {self.vector(size)}, {self.vector_place(size)}"

    def some_packed_conversion(self):
        size, op = self.choice([16, 32]), self.choice(["dq2ps", "ps2dq", "tps2dq"])
        return f"vcvt{op} {self.vector(size)}, {self.vector_place(size)}"

    def some_packed_shift(self):
        size, op = self.choice([16, 32]), self.choice(["sllw", "slld", "sllq", "srlw", "srld", "srlq", "sraw", "srad"])
        return f"vp{op} {self.vector(size)}, {self.vector(size)}, {self.randrange(70)}"

    def some_lanes(self):
        size = self.choice([16, 32])
        return self.choice(
            [
                f"vmovdqu {self.memory(size)}, {self.vector(size)}",
                f"vpshufd {self.vector(size)}, {self.vector_place(size)}, {self.randrange(256)}",
                f"vpermq {self.vector(32)}, {self.vector_place(32)}, {self.randrange(256)}",
                f"vpblendw {self.vector(size)}, {self.vector(size)}, {self.vector(size)}, {self.randrange(256)}",
                f"vbroadcastss {self.vector(size)}, {self.memory(4)}",
                f"vpmovmskb {self.register(4)}, {self.vector(size)}",
                f"vmovq {self.vector(16)}, {self.register(8)}",
                f"movss {self.vector(16)}, {self.vector_place(4)}",
                f"vpextrq {self.register(8)}, {self.vector(16)}, 1",
            ]
        )

    def some_floats(self):
        """Starts from integers, since processors differ in which of two NaNs a result keeps."""
        suffix, size = self.choice([("ps", 16), ("ps", 32), ("pd", 16), ("pd", 32), ("ss", 16), ("sd", 16)])
        a, b, c = (f"{'x' if size == 16 else 'y'}mm{n}" for n in self.sample(range(16), 3))
        is_double = suffix[1] == "d"
        load = "; ".join(
            f"vcvtdq2p{suffix[1]} {register}, {self.memory(size // 2 if is_double else size)}" for register in (a, b, c)
        )
        if suffix[0] == "p" and self.random() < 0.5:
            return f"{load}; v{self.choice(FUSED)}{self.choice(['132', '213', '231'])}{suffix} {a}, {b}, {c}"
        return f"{load}; v{self.choice(ARITHMETIC)}{suffix} {a}, {b}, {c}"

    def some_conversion(self):
        a, b = (f"xmm{n}" for n in self.sample(range(16), 2))
        use = self.choice(
            [
                f"cvttsd2si {self.register(self.size(4))}, {a}",
                f"cvtsd2si {self.register(self.size(4))}, {a}",
                f"cvtsd2ss {b}, {a}; cvtss2sd {a}, {b}",
                f"ucomisd {a}, {b}; set{self.choice(['a', 'b', 'e', 'p'])} {self.register(1)}",
            ]
        )
        mode = f"mov dword ptr [rsp - 8], {0x1F80 | self.randrange(4) << 13}; ldmxcsr [rsp - 8]"
        usual = "mov dword ptr [rsp - 8], 0x1F80; ldmxcsr [rsp - 8]"
        convert = f"cvtsi2sd {a}, {self.place(self.size(4))}; {use}"
        return f"{mode}; {convert}; {usual}" if self.random() < 0.2 else convert

    def kinds(self):
        """The few methods from which one function is made."""
        kinds = [getattr(self, kind) for kind in dir(self) if kind.startswith("some_")]
        return self.sample(kinds, self.randrange(1, 7))

    def function(self, name, length):
        kinds = self.kinds()
        slots = [(names[8], "mov", 8 * i) for i, names in enumerate(INTEGERS)]
        slots += [(f"ymm{i}", "vmovdqu", 128 + 32 * i) for i in range(16)]
        return [
            f"{name}:",
            *(f"push {register}" for register in SAVED),
            *(f"{move} {register}, [rdi + {offset}]" for register, move, offset in slots),
            *(self.choice(kinds)() for _ in range(length)),
            *(f"{move} [rdi + {offset}], {register}" for register, move, offset in slots),
            *(f"pop {register}" for register in reversed(SAVED)),
            "ret",
        ]


class BranchingWriter(Writer):
    """Adds what hot paths are made of: branches, calls, frames and copies between registers."""

    n_labels = 0
    depth = 0

    def label(self):
        self.n_labels += 1
        return f".L{self.n_labels}"

    def body(self):
        kinds = [self.copy, self.copy, self.some_arithmetic, self.some_address, self.some_use_of_flags]
        kinds += [self.branch, self.branch, self.call, self.frame, self.red_zone] * (self.depth < 3)
        self.depth += 1
        body = "; ".join(self.choice(kinds)() for _ in range(self.randrange(1, 6)))
        self.depth -= 1
        return body

    def copy(self):
        source = self.register(8)
        return f"mov {self.register(8)}, {source}; mov {source}, {self.place(8)}"

    def branch(self):
        end = self.label()
        return f"cmp {self.operands(self.size())}; j{self.choice(CONDITIONS)} {end}; {self.body()}; {end}:"

    def call(self):
        start, end = self.label(), self.label()
        return f"jmp {end}; {start}: {self.body()}; ret; {end}: call {start}"

    def frame(self):
        """Its address gets out, which makes the tool look after the red zone."""
        kept = self.register(8)
        escape = self.choice(["", f"mov {kept}, rsp; mov [rsp], {kept}; mov {kept}, {self.memory(8)}"])
        return f"push {kept}; sub rsp, 24; {escape}; {self.body()}; add rsp, 24; pop {kept}"

    def red_zone(self):
        slot = f"[rsp - {8 * self.randrange(1, 16)}]"
        return f"mov {slot}, {self.register(8)}; {self.copy()}; add {self.register(8)}, {slot}"

    def kinds(self):
        return [self.body, self.body, self.body, self.choice(super().kinds())]


def assembly(writer, count, length):
    """Defines `functions`, an array of them that ends with a null pointer."""
    lines = [".intel_syntax noprefix", ".text"]
    for i in range(count):
        lines += writer.function(f"function{i}", length)
    lines += [".data", ".globl functions", "functions:", *(f".quad function{i}" for i in range(count)), ".quad 0"]
    return "\n".join([*lines, '.section .note.GNU-stack, "", @progbits', ""])
