"""Buffers from each of Arrow's pools, and correct work on them."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet


def numbers(buffer):
    return np.frombuffer(buffer, np.int64)


numbers(pa.allocate_buffer(256))[:] = 1
recycled = pa.allocate_buffer(256)  # ORIGIN recycled
numbers(recycled)[:24] = 1
print(numbers(recycled)[25])  # USE recycled

grown = pa.allocate_buffer(64, resizable=True)
numbers(grown)[:] = 1
grown.resize(1 << 16)  # ORIGIN grown
print(numbers(grown)[:8].sum())
print(numbers(grown)[100])  # USE grown

other = pa.allocate_buffer(64, pa.jemalloc_memory_pool())  # ORIGIN jemalloc
print(numbers(other)[1])  # USE jemalloc

count = 3000
table = pa.table(
    {
        "key": [f"name {i % 7}" if i % 11 else None for i in range(count)],
        "number": [i if i % 5 else None for i in range(count)],
        "share": [i / 3 if i % 13 else None for i in range(count)],
        "flag": [i % 3 == 0 if i % 17 else None for i in range(count)],
    }
)
kept = table.filter(pc.and_kleene(table["flag"], pc.greater(table["number"], 10))).sort_by("share")
print(kept.take([0, 5]).to_pylist(), pc.sum(pc.multiply(table["share"], table["number"])))
print(pc.sum(pc.match_substring_regex(table["key"], r"name [2-4]$")), pc.value_counts(table["key"]).to_pylist())
print(table.group_by("key").aggregate([("number", "mean")]).sort_by("key").to_pylist())
for write, read in [(pa.parquet.write_table, pa.parquet.read_table), (pa.csv.write_csv, pa.csv.read_csv)]:
    file = io.BytesIO()
    write(table, file)
    file.seek(0)
    print(read(file).slice(count - 2).to_pylist())
