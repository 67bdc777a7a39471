"""The ways in which ONNX Runtime reuses memory, with its default options. The argument is onnxruntime_op.c, built."""

import ctypes
import sys

import numpy as np
import onnx.parser
import onnxruntime as ort


def session(text):
    options = ort.SessionOptions()
    options.register_custom_ops_library(sys.argv[1])
    header = '<ir_version: 9, opset_import: ["": 20, "test": 1]>'
    return ort.InferenceSession(onnx.parser.parse_model(header + text).SerializeToString(), options)


def rows(count):
    return {"x": np.full((4, 8), count, np.float32)}


def chain(name):
    return session(f"""
        chain (float[4, 8] x) => (float[32] y) <float[4, 8] {name}, int64[1] flat = {{32}}> {{
            a = Abs(x)  b = Neg(a)  c = Neg(b)
            {name} = test.CopyRows(c)
            d = Reshape({name}, flat)  e = Relu(d)  y = Add(e, e)
        }}""")


[y] = chain("planned").run(None, rows(3))
print(y[:24].sum())
print(y[29])  # USE planned

again = chain("repeated")
for _ in range(2):
    print(again.run(None, rows(4))[0].sum())
[y] = again.run(None, rows(2))
print(y[17])  # USE repeated

last = session("last (float[4, 8] x) => (float[4, 8] result) { result = test.CopyRows(x) }")
print(last.run(None, rows(4))[0].sum())
print(last.run(None, rows(1))[0][1, 2])  # USE arena

# Exporters number their values. One op in two layers is one bug, and another op is another.
numbered = session("""
    numbered (float[4, 8] x) => (float[4, 8] val_1, float[4, 8] val_2, float[4, 8] val_3) {
        val_1 = test.CopyRows(x)  same = Abs(x)  val_2 = test.CopyRows(same)  val_3 = test.OtherRows(x)
    }""")
first, second, third = numbered.run(None, rows(3))
print(first[3, 0])  # USE first op
print(second[3, 0])
print(third[3, 0])  # USE second op

value = ort.OrtValue.ortvalue_from_shape_and_type([3, 5], np.int16)  # ORIGIN value
ctypes.memset(value.data_ptr(), 0, 2 * 10)
print(value.numpy()[2, 1])  # USE value

# An output that the caller has bound keeps what the caller put there.
bound = np.ones((4, 8), np.float32)
binding = last.io_binding()
feed = rows(2)
binding.bind_cpu_input("x", feed["x"])
binding.bind_output("result", "cpu", 0, np.float32, bound.shape, bound.ctypes.data)
last.run_with_iobinding(binding)
print(bound.sum())

# The wheel's copy of RE2 has no symbols.
matcher = session('match (string[2] x) => (bool[2] y) { y = RegexFullMatch<pattern = "(a|ab)+c">(x) }')
print(matcher.run(None, {"x": np.array(["abac", "b"], object)}))

# Views, ops that work in place, subgraphs, sequences and strings.
correct = session("""
    correct (float[4, 8] x) => (float[4, 8] y, string[4, 8] text)
    <int64 turns = {3}, bool go = {1}, int64[1] axis = {0}, int64 first = {0}> {
        a = Tanh(x)  b = Unsqueeze(a, axis)  c = Squeeze(b, axis)  d = Sigmoid(c)  e = Dropout(d)
        f, all = Loop(turns, go, e) <body = turn (int64 i, bool more, float[4, 8] s) =>
            (bool still, float[4, 8] next, float[4, 8] each) {
                still = Identity(more)  sum = Add(s, a)  next = Relu(sum)  each = Identity(s)
            }>
        list = SplitToSequence<keepdims = 0>(all)  g = SequenceAt(list, first)
        h = Softmax(f)  y = Mul(g, h)  text = Cast<to = 8>(y)
    }""")
for _ in range(3):
    y, text = correct.run(None, rows(1))
    print(y.sum(), text[3, 7])
