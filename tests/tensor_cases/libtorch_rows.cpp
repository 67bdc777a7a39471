// about: a C++ program leaves the last row of an ATen tensor unwritten, and copies it
// expect: bug
// tensor: {"framework": "PyTorch", "dtype": "float64", "shape": [3, 5]}
// index: 2 *
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <cstdio>

int main(int argc, char **) {
    at::Tensor rows = at::empty({3, 5}, at::kDouble); // ORIGIN
    rows.narrow(0, 0, argc > 1 ? 3 : 2).fill_(1);
    at::Tensor twin = rows.clone();       // COPY
    if (twin.sum().item().toDouble() > 1) // USE
        std::puts("positive");
}
