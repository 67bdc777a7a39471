# about: everyday operations on defined data, many of them in blocks that NumPy's cache has recycled
# expect: clean
import io
import pickle

import numpy as np

for length in (1, 3, 13, 37):
    np.empty(length), np.empty((length, length))
    assert not np.zeros(length).any() and not np.zeros((length, length)).any()
    assert np.empty(length, dtype=object)[0] is None
    values = np.sin(np.arange(length * length)).reshape(length, length)
    for dtype in ("f2", "f4", "f8", "i1", "i4", "c8", "?", np.longdouble):
        typed = (values * 9).astype(dtype)
        results = [np.sort(typed), typed.argmax(0), typed @ typed, typed.cumsum(1), np.where(typed == 0, typed, 1)]
        results += [np.unique(typed), np.pad(typed, 1), typed[typed != 0], np.abs(typed).max(), np.exp(typed * 0.1)]
        assert not any(np.isnan(result).any() for result in results)
    assert np.isfinite(np.linalg.svd(values)[1]).all() and np.isfinite(np.fft.rfft(values)).all()
    assert str(values[0]) and (pickle.loads(pickle.dumps(values)) == values).all()
    np.savez_compressed(io.BytesIO(), values)

    grown = np.ones(length)
    grown.resize(3 * length, refcheck=False)
    assert grown.sum() == length == np.fromiter((1 for _ in range(length)), dtype=int).sum()
assert (np.char.upper(np.array(["a", "bc"])) == ["A", "BC"]).all()
