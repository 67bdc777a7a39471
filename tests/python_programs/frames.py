"""Uses undefined memory from many kinds of Python frame. It needs only the standard library."""

import asyncio
import ctypes
import dataclasses
import os
import threading

libc = ctypes.CDLL(None)  # its calls release the GIL
libc.malloc.restype = ctypes.c_void_p
sink = os.open(os.devnull, os.O_WRONLY)


def use(block):
    libc.write(sink, ctypes.c_void_p(block), 8)  # USE helper


def plain():
    block = libc.malloc(8)  # ORIGIN plain
    use(block)  # USE plain


plain()  # CALL plain


def generator():
    yield 1
    yield libc.malloc(8)  # ORIGIN generator


use(list(generator())[1])  # USE generator


async def coroutine():
    await asyncio.sleep(0)
    use(libc.malloc(8))  # USE coroutine


asyncio.run(coroutine())


class Holder:
    def __init__(self, size):
        self.block = libc.malloc(size)  # ORIGIN constructor


def construct():
    return Holder(8)  # CALL constructor


holders = [construct() for _ in range(100)]  # often enough for the interpreter to specialise the call
use(holders[-1].block)  # USE constructor

blocks = []


def in_thread():
    blocks.append(libc.malloc(8))  # ORIGIN thread


for _ in range(2):
    thread = threading.Thread(target=in_thread)
    thread.start()
    thread.join()
use(blocks[1])  # USE thread


def größe_测试_𠀀():
    use(libc.malloc(8))  # USE unicode


größe_测试_𠀀()


def recurse(depth):
    return recurse(depth - 1) if depth else libc.malloc(8)  # ORIGIN deep


use(recurse(500))  # USE deep


@dataclasses.dataclass
class Generated:
    block: int = dataclasses.field(default_factory=eval(compile("lambda: libc.malloc(8)", "<generated>", "eval")))


first = Generated()  # ORIGIN first
second = Generated()  # ORIGIN second
use(first.block)  # USE first
use(second.block)  # USE second

for _ in range(50):
    use(libc.malloc(8))  # USE loop

# Each code object is freed, and a later one gets its address.
for lines in range(100):
    use(eval(compile("\n" * lines + "libc.malloc(8)", "recycled.py", "eval")))

for lines in (1, 200, 70000):
    exec(compile("pass" + "\n" * lines + "use(libc.malloc(8))", f"far_{lines}.py", "exec"))
