"""Models on the stand-in for libtorch. Each vector has a length of its own. A comment gives the name expected for it:
~ for probably, and - for none."""

import collections
import ctypes
import sys

library = ctypes.CDLL(sys.argv[1])
Tensor = ctypes.c_char * 1  # like PyTorch's, such an object has a pointer right after its header
library.new_vector.restype = library.new_view.restype = ctypes.c_void_p
library.data_of.restype = ctypes.POINTER(ctypes.c_int)


def empty(length):
    return Tensor.from_address(library.new_vector(length))


def view(base, length):
    return Tensor.from_address(library.new_view(base, length))


def use(*tensors):
    return ["yes" if library.data_of(tensor)[0] else "no" for tensor in tensors]


class Module:
    def __init__(self, entries):
        self._parameters, self._buffers, self._modules = {}, collections.OrderedDict(), {}
        for name, value in entries.items():
            kind = "_modules" if isinstance(value, Module) else "_buffers" if "cache" in name else "_parameters"
            self.__dict__[kind][name] = value

    def tensors(self):
        own = [tensor for tensor in [*self._parameters.values(), *self._buffers.values()] if tensor is not None]
        return own + [tensor for child in self._modules.values() for tensor in child.tensors()]


class Mixin:
    pass


class Norm(Mixin, Module):
    pass


def layer(length, kind=Module):
    return kind({"bias": None, "weight": empty(length)})


def loaded():
    module = layer(98)
    write(*module.tensors())
    return module


def write(*tensors):
    for tensor in tensors:
        ctypes.memset(library.data_of(tensor), 0, 4 * library.length_of(tensor))


for _ in range(3000):  # the interpreter specialises, and the list of modules is pruned
    Module({"child": Module({"bias": None})})

tied = layer(1)  # embed.weight
model = Module(
    {
        "embed": tied,
        "layers": Module({str(i): layer(2) for i in range(300)}),  # layers.0.weight
        "blocks": Module({f"block_{i}": layer(3) for i in range(4)}),  # blocks.block_0.weight
        "many": Module({str(i): layer(13) if i > 3 else loaded() for i in range(8)}),  # many.4.weight
        "few": Module(
            {
                "0": layer(14),  # few.0.weight
                "1": loaded(),
                "2": layer(15),  # few.2.weight
            }
        ),
        "fc1": layer(4),  # fc1.weight
        "fc2": layer(5),  # fc2.weight
        "stack": Module(
            {
                "0": layer(6),  # stack.0.weight
                "1": layer(7, Norm),  # stack.1.weight
            }
        ),
        "removed": layer(99),
        "größe": Module({"cache": empty(8)}),  # größe.cache
        "viewed": Module({"weight": view(empty(9), 3)}),  # ~viewed.weight
        "head": Module({"weight": tied.tensors()[0]}),
    }
)
del model._modules["removed"]
sliced = Module({"0": model._modules["fc2"]})
use(*model.tensors())

stateful = Module({str(i): layer(16) for i in range(8)})  # 0.weight
for state in stateful.tensors():
    use(state)
    write(state)

trained = Module({"missing": layer(17), "spoilt": loaded()})  # missing.weight
missing, spoilt = trained.tensors()
ctypes.memmove(library.data_of(spoilt), library.data_of(missing), 4)
use(spoilt)

flat = empty(10)  # ~flat
parts = Module({"first": view(flat, 4), "second": view(flat, 6)})
use(flat)

gone = Module({"inner": layer(11)})  # inner.weight
copy = library.data_of(gone.tensors()[0])[0]
del gone
print("yes" if copy else "no", file=sys.stderr)

looped = Module({"own": empty(12), "inner": Module({})})  # own
weight = looped.tensors()[0]
looped._modules["inner"]._modules["parent"] = looped
use(weight)
