"""FFI calls whose results get used buffers. The argument is jax_handlers.cpp, built."""

import ctypes
import sys

import jax
import jax.numpy as jnp
import numpy as np

library = ctypes.CDLL(sys.argv[1])
for name in ("Reused", "Donated", "Split"):
    jax.ffi.register_ffi_target(name, jax.ffi.pycapsule(getattr(library, name)), platform="cpu")
FLOATS = jax.ShapeDtypeStruct((4, 8), np.float32)
ones, weights = np.ones((4, 8), np.float32), np.eye(8, dtype=np.float32)


def call(name, x, count, results=FLOATS, **options):
    return jax.ffi.ffi_call(name, results, **options)(x, count=np.int64(count))


y = np.asarray(jax.jit(lambda x, w: call("Reused", x @ w @ w @ w, 24) @ w @ w)(ones, weights))
print(y[:3].sum())
print(y[3, 0])  # USE reused

y = np.asarray(
    jax.jit(lambda old, x: call("Donated", x, 16), donate_argnums=0, keep_unused=True)(jnp.array(ones), ones)
)
print(y[2, 5])  # USE donated

_, marks = jax.jit(lambda x: call("Split", x, 5, [FLOATS, jax.ShapeDtypeStruct((2, 3), np.int16)]))(ones)
print(np.asarray(marks)[1, 2])  # USE second

# A result that is declared to be its argument keeps the argument's contents. JAX's own LAPACK calls are FFI calls too.
print(np.asarray(jax.jit(lambda x: call("Reused", x + 1, 8, input_output_aliases={0: 0}))(ones)).sum())
print(np.asarray(jax.jit(lambda w: jnp.linalg.svd(w, compute_uv=False) + jnp.linalg.cholesky(w).sum())(weights)))
