// FFI handlers that write only their first `count` elements.
#include "xla/ffi/api/ffi.h"

namespace ffi = xla::ffi;
using Floats = ffi::Buffer<ffi::F32>;

static ffi::Error copy(int64_t count, Floats from, ffi::Result<Floats> to) {
    for (int64_t i = 0; i < count; i++)
        to->typed_data()[i] = from.typed_data()[i];
    return ffi::Error::Success();
}

static ffi::Error split(int64_t count, Floats from, ffi::Result<Floats> to, ffi::Result<ffi::Buffer<ffi::S16>> marks) {
    for (int64_t i = 0; i < count; i++)
        marks->typed_data()[i] = 1;
    return copy(from.element_count(), from, to);
}

static auto binding() {
    return ffi::Ffi::Bind().Attr<int64_t>("count").Arg<Floats>().Ret<Floats>();
}

XLA_FFI_DEFINE_HANDLER_SYMBOL(Reused, copy, binding());
XLA_FFI_DEFINE_HANDLER_SYMBOL(Donated, copy, binding());
XLA_FFI_DEFINE_HANDLER_SYMBOL(Split, split, binding().Ret<ffi::Buffer<ffi::S16>>());
