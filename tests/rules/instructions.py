"""The instructions that are checked against the hardware, in Intel's syntax and in families.

Each works on rax, rcx, rdx, the flags, ymm0 to ymm2 and 32 bytes at rdi, and may use rsi and ymm3 as scratch.
"""

import re
from dataclasses import dataclass
from itertools import product

CARRY, PARITY, ADJUST, ZERO, SIGN, OVERFLOW = 0x1, 0x4, 0x10, 0x40, 0x80, 0x800
ALL_FLAGS = CARRY | PARITY | ADJUST | ZERO | SIGN | OVERFLOW
SIZES = [("al", "cl", "dl"), ("ax", "cx", "dx"), ("eax", "ecx", "edx"), ("rax", "rcx", "rdx")]
CONDITIONS = "{o,b,e,ne,be,a,s,p,l,ge,le,g}"

# VEX works out a condition in line if it sees what set the flags, and in a helper if a block ends between the two.
NEW_BLOCK = "lea rsi, [rip + 1f]; jmp rsi; 1:"

# Garbage in the mask or the indices of an access is a use, so these are defined.
MASK = "mov rsi, 0xff0000ffff00ff00; vmovq xmm3, rsi; vpmovsxbd ymm3, xmm3;"
INDICES = "mov rsi, 0x0003070102060504; vmovq xmm2, rsi; vpmovzxbd ymm2, xmm2;"


@dataclass
class Instruction:
    text: str
    flags: int  # those that the architecture specifies afterwards


def expand(pattern):
    """Each choice among {these,words}."""
    parts = [part.split(",") if i % 2 else [part] for i, part in enumerate(re.split(r"[{}]", pattern))]
    return ["".join(choice) for choice in product(*parts)]


def plain(*patterns, flags=ALL_FLAGS):
    return [Instruction(text, flags) for pattern in patterns for text in expand(pattern)]


def sized(*patterns, smallest=8, flags=ALL_FLAGS):
    """With A, C and D standing for those registers in each size."""
    sizes = SIZES[[8, 16, 32, 64].index(smallest) :]
    tables = [str.maketrans(dict(zip("ACD", names, strict=True))) for names in sizes]
    return plain(*(pattern.translate(table) for pattern in patterns for table in tables), flags=flags)


def packed(*names):
    """The SSE and AVX forms of an operation on two vectors."""
    return plain(*(form.replace("#", name) for name in names for form in ["# xmm0, xmm1", "v# ymm0, ymm1, ymm2"]))


def mmx(*patterns):
    return plain(*(f"movq mm0, rax; movq mm1, rcx; {pattern}; movq rax, mm0; emms" for pattern in patterns))


def x87(*patterns):
    # The CPU changes a signalling NaN as it loads it, and VEX does not.
    load = "pushf; and byte ptr [rdi + 7], 0xbf; and byte ptr [rdi + 15], 0xbf; popf; "
    load += "fld qword ptr [rdi]; fld qword ptr [rdi + 8]"
    return plain(*(f"{load}; {pattern}; fstp qword ptr [rdi + 16]; fninit" for pattern in patterns))


# In these families a result's origin must reach it for the very operands of the case. In the others, where rules may be
# cautious, it must reach it for some operands.
EXACT_ORIGINS = {"logic", "moves", "shuffles"}


def operand_bytes(family, instruction):
    """The size of what counts as one operand when origins are checked: a lane, a number or a string."""
    if family == "strings":
        return 32
    is_wide = family == "x87" or re.search(r"\br[acd]x\b|[ps]d[ 2]|q ", instruction.text)
    return 8 if is_wide and family not in EXACT_ORIGINS else 4


FAMILIES = {
    "logic": [
        *sized("{and,or,xor} A, {C,A,0x35}", "not A", flags=0),
        *sized("andn A, C, D", smallest=32, flags=0),
        *packed("p{and,andn,or,xor}", "{and,andn,or,xor}ps"),
        *plain("vmovaps ymm2, ymm1; vpxor ymm0, ymm1, ymm2", "vmovups [rdi], ymm1; vpxor ymm0, ymm1, [rdi]"),
        *plain("xor rcx, rax; and rcx, 0xff0; xor rax, rcx; xor ecx, ecx", flags=0),
    ],
    "moves": [
        *sized("mov A, C", "xchg C, D", "mov [rdi + 3], A", "mov A, [rdi + 5]"),
        *plain("mov ah, cl", "mov al, ch", "movzx eax, {cl,ch,cx}", "bswap {eax,rax}", "movbe eax, [rdi]"),
        *sized("{shl,shr,rol,ror} A, {1,3,7}", flags=0),
        *plain("{shl,shr,rol} {eax,rax}, {8,16,27}", "{shl,shr} rax, {32,40}", "rorx rax, rcx, 24", flags=0),
        *plain("mov{d xmm0\\ eax,d eax\\ xmm1,q xmm0\\ rax,q xmm0\\ xmm1}", "{movss,movsd,movhlps,movlhps} xmm0, xmm1"),
        *plain("pextr{b,w,d} eax, xmm1, {0,3}", "pinsr{b,w,d} xmm0, eax, {0,3}", "insertps xmm0, xmm1, 0x94"),
        *plain("vextracti128 xmm0, ymm1, 1", "vinserti128 ymm0, ymm1, xmm2, 1", "vzeroupper"),
        *plain(f"{MASK} v{{maskmovps,pmaskmovq}} {{ymm0\\ ymm3\\ [rdi],[rdi]\\ ymm3\\ ymm1}}"),
        *plain(f"{MASK} {INDICES} vpgatherdd ymm0, [rdi + 4 * ymm2], ymm3"),
    ],
    "sums": [
        *sized("{add,sub,adc,sbb,cmp} A, {C,A,5}", "{inc,dec,neg} A", "xadd A, C"),
        *sized("lock {add,xadd} [rdi], A", "mov A, [rdi]; lock cmpxchg [rdi], C", "xchg [rdi], A"),
        *sized("or A, 1; and byte ptr [rdi], 0xfe; lock cmpxchg [rdi], C"),
        *sized("{adcx,adox} A, C", smallest=32),
        *plain("lea {eax,rax}, [rcx + rdx * {1,4} + 9]", "mov rcx, rax; {sub,cmp} rax, rcx", "cmc", "lahf", "sahf"),
    ],
    "products": [
        *sized("{mul,imul} C", flags=CARRY | OVERFLOW),
        *sized("imul A, {C,0,12}", smallest=16, flags=CARRY | OVERFLOW),
        *sized("mulx A, C, C", smallest=32),
        *plain("xor edx, edx; or ecx, 1; div {ecx,rcx}", "and ecx, 0xffff; or ecx, 1; cdq; idiv ecx", flags=0),
    ],
    "conditions": [
        *sized(f"{{cmp A\\ C,cmp A\\ 0,cmp A\\ 64,test A\\ C}}; set{CONDITIONS} dl", flags=0),
        *sized(f"{{cmp,test,add,sbb}} A, C; {NEW_BLOCK} set{CONDITIONS} dl", flags=0),
        *sized("{add A\\ C,dec A,inc A}; set{b,e,s,le} dl", "{shl,shr} A, 1; set{b,e,s} dl", flags=0),
        *plain(f"set{CONDITIONS} dl", "cmp eax, ecx; cmov{e,b,g} rax, rdx", "cmovs ax, cx"),
    ],
    "shifts": [
        *sized("{shl,shr,sar} A, 1", flags=ALL_FLAGS & ~ADJUST),
        *sized("{shl,shr,sar} A, 5", "and cl, 7; {shl,shr,sar} A, cl", flags=CARRY | PARITY | ZERO | SIGN),
        *sized("{rol,ror,rcl,rcr} A, 1", "and cl, 0; {rol,ror,shl,shr,sar} A, cl", flags=ALL_FLAGS & ~ADJUST),
        *sized("{rol,ror,rcl,rcr} A, {5,cl}", flags=ALL_FLAGS & ~OVERFLOW),
        *sized("{shld,shrd} A, D, {7,cl}", smallest=32, flags=CARRY | PARITY | ZERO | SIGN),
        *sized("{shlx,shrx,sarx} A, D, C", "sar A, {8,16,31}", smallest=32, flags=0),
        *plain("movsx {ax\\ cl,eax\\ cl,eax\\ cx,rax\\ cl,rax\\ cx}", "movsxd rax, ecx", "{cbw,cwd,cdq,cqo}"),
    ],
    "bit counts": [
        *sized("{lzcnt,tzcnt} A, C", smallest=16, flags=CARRY | ZERO),
        *sized("{bsf,bsr} A, C", smallest=64, flags=ZERO),
        *sized("or C, 0x100; {bsf,bsr} A, C", "popcnt A, C", smallest=16, flags=ZERO),
        *sized("{bt,bts,btr,btc} A, 11", smallest=16, flags=CARRY),
        *sized("{blsi,blsmsk,blsr} A, C", smallest=32, flags=CARRY | ZERO | SIGN | OVERFLOW),
        *sized("{mov A\\ C; neg A,lea A\\ [rcx - 1]}; {and,or,xor} A, C", smallest=32, flags=0),
        *sized("{pdep,pext} A, C, D", "and edx, 0x1f1f; {bextr,bzhi} A, C, D", smallest=32, flags=0),
    ],
    "vector integers": [
        *packed("p{add,sub}{b,w,d,q,sb,sw,usb,usw}", "pavg{b,w}", "ph{add,sub}{w,d,sw}", "psign{b,w,d}"),
        *packed("pmul{lw,ld,hw,huw,udq,dq,hrsw}", "pmadd{wd,ubsw}", "psadbw", "pack{ss,us}{wb,dw}"),
        *plain("pabs{b,w,d} xmm0, xmm1", "phminposuw xmm0, xmm1", "mpsadbw xmm0, xmm1, {0,5}"),
        *plain(
            "vp{sll,srl}{w,d,q} ymm0, ymm1, {3,8}", "vpsra{w,d} ymm0, ymm1, {3,8,40}", "vpmovsx{bw,bd,wq} ymm0, xmm1"
        ),
        *plain("and eax, 31; vmovd xmm2, eax; vp{sllw,srld,srad} ymm0, ymm1, xmm2", flags=0),
        *plain("vpsrld ymm2, ymm2, 27; vp{sll,srl,sra}vd ymm0, ymm1, ymm2"),
        *mmx("p{addb,subw,addusb,subsw,mullw,mulhw,maddwd,avgb,minub,cmpgtw,acksswb,unpcklbw,shufb} mm0, mm1"),
    ],
    "vector comparisons": [
        *packed("pcmp{eq,gt}{b,w,d,q}", "p{min,max}{s,u}{b,w,d}"),
        *plain("{pmovmskb,movmskps,movmskpd} eax, xmm1", "v{pmovmskb,movmskps} eax, ymm1"),
        *plain("ptest xmm0, {xmm0,xmm1}", "v{ptest,testps,testpd} ymm0, ymm1"),
        *plain("v{pblendvb,blendvps,blendvpd} ymm0, ymm0, ymm1, ymm2"),
        *plain("vpcmpeqb ymm0, ymm1, ymm2; vpmovmskb eax, ymm0; tzcnt eax, eax", flags=0),
    ],
    "shuffles": [
        *packed("punpck{l,h}{bw,wd,dq,qdq}", "unpck{l,h}p{s,d}"),
        *plain("v{pshufd,pshuflw,pshufhw,permq,permilps} ymm0, ymm1, 0x9c", "vp{sll,srl}dq ymm0, ymm1, {3,8}"),
        *plain("v{shufps,pblendw,pblendd,palignr} ymm0, ymm1, ymm2, {5,12}", "vperm2i128 ymm0, ymm1, ymm2, 0x21"),
        *plain("vpbroadcast{b,w,d,q} ymm0, xmm1", "vpmovzx{bw,bd,wd,dq} ymm0, xmm1", "vmov{d,sl,sh}dup ymm0, ymm1"),
    ],
    "variable shuffles": [*packed("pshufb"), *plain("v{permd,permilps,permilpd} ymm0, ymm1, ymm2")],
    "floating point": [
        *packed("{add,sub,mul,div,min,max,hadd,addsub,cmpeq,cmplt,cmpunord}p{s,d}"),
        *plain("{add,mul,div,min,sqrt,cmple}s{s,d} xmm0, xmm1", "v{sub,max}s{s,d} xmm0, xmm1, xmm2"),
        *plain("v{sqrtps,sqrtpd,rcpps,rsqrtps} ymm0, ymm1", "{roundps,roundsd} xmm0, xmm1, 1", "dpps xmm0, xmm1, 0x71"),
        *plain("vf{madd231,nmsub132}p{s,d} ymm0, ymm1, ymm2"),
        # VEX 3.19 clears the other lanes, where the CPU keeps them.
        *plain(
            "vfmadd213ss xmm0, xmm1, xmm2; insertps xmm0, xmm0, 14", "vfmadd213sd xmm0, xmm1, xmm2; movq xmm0, xmm0"
        ),
        *plain("{u,}comis{s,d} xmm0, xmm1", "ucomisd xmm0, xmm1; set{a,p,e} dl"),
        *plain("cvt{ss2sd,sd2ss,ps2pd,pd2ps,dq2ps,ps2dq,tps2dq,dq2pd,tpd2dq} xmm0, xmm1"),
        *plain("cvt{,t}s{s,d}2si {eax,rax}, xmm1", "cvtsi2s{s,d} xmm0, {eax,rax}"),
        *plain("vcvtph2ps {xmm0,ymm0}, xmm1", "vcvtps2ph xmm0, {xmm1,ymm1}, 0"),
    ],
    "x87": [
        *x87("f{add,sub,mul,div} st, st(1)", "f{abs,chs,sqrt,rndint,xch,patan,scale,xtract}", "fcmovb st, st(1)"),
        *x87("fucomi st, st(1)", "{fucom st(1),fxam}; fnstsw ax; and eax, 0x4500; cmp eax, eax"),
        *x87("fstp tbyte ptr [rdi + 22]", "fild dword ptr [rdi + 24]", "fist dword ptr [rdi + 24]"),
        *x87("fstp tbyte ptr [rdi + 22]; fld tbyte ptr [rdi + 22]"),
        *x87("fnsave [rsp - 128]; frstor [rsp - 128]", "fnstenv [rsp - 64]; fldenv [rsp - 64]; fnstcw [rdi + 24]"),
        *x87("fxsave [rip + area]; fninit; fxrstor [rip + area]; stmxcsr [rdi + 24]; and word ptr [rdi + 24], 0xffc0"),
    ],
    "strings": plain(
        "pcmpistri xmm1, xmm2, {0x00,0x02,0x08,0x0c,0x12,0x14,0x1a,0x3a,0x40,0x44,0x01,0x0d,0x19}",
        "pcmpistrm xmm1, xmm2, {0x00,0x08,0x40,0x44,0x45}",
        "and eax, 31; and edx, 31; pcmpestr{i,m} xmm1, xmm2, {0x00,0x0c,0x14,0x18}",
    ),
    "cryptography": plain(
        "aes{enc,enclast,dec,declast,imc} xmm0, xmm1",
        "aeskeygenassist xmm0, xmm1, 1",
        "pclmulqdq xmm0, xmm1, {0x00,0x11}",
        "crc32 eax, {cl,cx,ecx}",
        "crc32 rax, rcx",
    ),
}

for instructions in FAMILIES.values():
    for instruction in instructions:
        instruction.text = instruction.text.replace("\\", ",")  # a comma inside a choice
