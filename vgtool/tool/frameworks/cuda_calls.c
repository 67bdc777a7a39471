#include "frameworks/cuda_calls.h"

#include "pub_tool_libcbase.h"

#include "arch/arch.h"
#include "hooks/hooks.h"
#include "vgcore/client.h"

#define TO_DEVICE .to_place = CUDA_DEVICE, .from_place = CUDA_HOST
#define TO_HOST .to_place = CUDA_HOST, .from_place = CUDA_DEVICE
#define ON_DEVICE .to_place = CUDA_DEVICE, .from_place = CUDA_DEVICE
#define ASYNC .has_async = True

/* A side with no address is on the device, so a memset is a copy from there. A copy between devices is listed
   because its target may be managed or pinned memory, which the host can read. */
static const CudaFunction functions[] = {
    {"cudaMemcpy", .to = 1, .from = 2, .width = 3, .kind = 4, ASYNC},
    {"cudaMemcpyToSymbol", .from = 2, .width = 3, .kind = 5, ASYNC},
    {"cudaMemcpyFromSymbol", .to = 1, .width = 3, .kind = 5, ASYNC},
    {"cudaMemcpyToArray", .from = 4, .width = 5, .kind = 6, ASYNC},
    {"cudaMemcpyFromArray", .to = 1, .width = 5, .kind = 6, ASYNC},
    {"cudaMemcpy2D", .to = 1, .to_pitch = 2, .from = 3, .from_pitch = 4, .width = 5, .height = 6, .kind = 7, ASYNC},
    {"cudaMemcpy2DToArray", .from = 4, .from_pitch = 5, .width = 6, .height = 7, .kind = 8, ASYNC},
    {"cudaMemcpy2DFromArray", .to = 1, .to_pitch = 2, .width = 6, .height = 7, .kind = 8, ASYNC},
    {"cudaMemcpy3D", CUDA_COPY_RUNTIME_3D, ASYNC},
    {"cudaMemcpyBatch", CUDA_COPY_BATCH, .to = 1, .from = 2, .width = 3, .height = 4, ASYNC},
    {"cudaMemcpy3DBatch", CUDA_COPY_BATCH_3D, ASYNC},
    {"cudaMemcpyPeer", .to = 1, .from = 3, .width = 5, ASYNC},
    {"cudaMemcpy3DPeer", CUDA_COPY_RUNTIME_PEER_3D, ASYNC},
    {"cudaMemset", .to = 1, .width = 3, ASYNC},
    {"cudaMemset2D", .to = 1, .to_pitch = 2, .width = 4, .height = 5, ASYNC},
    {"cudaMemset3D", CUDA_SET_3D, ASYNC},
    {"cudaGraphAddMemsetNode", CUDA_SET_NODE, .to = 5},
    {"cudaGraphMemsetNodeSetParams", CUDA_SET_NODE, .to = 2},
    {"cudaGraphExecMemsetNodeSetParams", CUDA_SET_NODE, .to = 3},
    {"cuMemcpy", .to = 1, .from = 2, .width = 3, ASYNC},
    {"cuMemcpyHtoD", .to = 1, .from = 2, .width = 3, TO_DEVICE, ASYNC},
    {"cuMemcpyDtoH", .to = 1, .from = 2, .width = 3, TO_HOST, ASYNC},
    {"cuMemcpyHtoA", .from = 3, .width = 4, TO_DEVICE, ASYNC},
    {"cuMemcpyAtoH", .to = 1, .width = 4, TO_HOST, ASYNC},
    {"cuMemcpyDtoD", .to = 1, .from = 2, .width = 3, ON_DEVICE, ASYNC},
    {"cuMemcpyAtoD", .to = 1, .width = 4, ON_DEVICE},
    {"cuMemcpyPeer", .to = 1, .from = 3, .width = 5, ASYNC},
    {"cuMemcpy2D", CUDA_COPY_DRIVER_2D, ASYNC},
    {"cuMemcpy2DUnaligned", .action = CUDA_COPY_DRIVER_2D},
    {"cuMemcpy3D", CUDA_COPY_DRIVER_3D, ASYNC},
    {"cuMemcpy3DPeer", CUDA_COPY_DRIVER_3D, ASYNC},
    {"cuMemcpy3DBatch", CUDA_COPY_BATCH_3D, ASYNC},
    {"cuMemcpyBatch", CUDA_COPY_BATCH, .to = 1, .from = 2, .width = 3, .height = 4, ASYNC},
    {"cuMemsetD8", .to = 1, .width = 3, ASYNC},
    {"cuMemsetD16", .to = 1, .width = 3, .element_bytes = 2, ASYNC},
    {"cuMemsetD32", .to = 1, .width = 3, .element_bytes = 4, ASYNC},
    {"cuMemsetD2D8", .to = 1, .to_pitch = 2, .width = 4, .height = 5, ASYNC},
    {"cuMemsetD2D16", .to = 1, .to_pitch = 2, .width = 4, .height = 5, .element_bytes = 2, ASYNC},
    {"cuMemsetD2D32", .to = 1, .to_pitch = 2, .width = 4, .height = 5, .element_bytes = 4, ASYNC},
    {"cuStreamWriteValue32", .to = 2, .element_bytes = 4},
    {"cuStreamWriteValue64", .to = 2, .element_bytes = 8},
    {"cuGraphAddMemsetNode", CUDA_SET_NODE, .to = 5},
    {"cuGraphMemsetNodeSetParams", CUDA_SET_NODE, .to = 2},
    {"cuGraphExecMemsetNodeSetParams", CUDA_SET_NODE, .to = 3},
    {"cudaMallocHost", CUDA_ALLOCATE_PINNED, .width = 2},
    {"cudaHostAlloc", CUDA_ALLOCATE_PINNED, .width = 2},
    {"cuMemAllocHost", CUDA_ALLOCATE_PINNED, .width = 2},
    {"cuMemHostAlloc", CUDA_ALLOCATE_PINNED, .width = 2},
    {"cudaMalloc", CUDA_ALLOCATE_DEVICE, .width = 2, ASYNC},
    {"cudaMallocManaged", CUDA_ALLOCATE_DEVICE, .width = 2},
    {"cudaMallocPitch", CUDA_ALLOCATE_DEVICE, .width = 3, .height = 4},
    {"cuMemAlloc", CUDA_ALLOCATE_DEVICE, .width = 2, ASYNC},
    {"cuMemAllocManaged", CUDA_ALLOCATE_DEVICE, .width = 2},
    {"cuMemAllocPitch", CUDA_ALLOCATE_DEVICE, .width = 3, .height = 4},
    {"cudaFree", CUDA_FREE, .from = 1, ASYNC},
    {"cudaFreeHost", CUDA_FREE, .from = 1},
    {"cuMemFree", CUDA_FREE, .from = 1, ASYNC},
    {"cuMemFreeHost", CUDA_FREE, .from = 1},
    {"cudaHostGetDevicePointer", CUDA_SHARE, .from = 2},
    {"cuMemHostGetDevicePointer", CUDA_SHARE, .from = 2},
};

/* cudaMemcpyKind, CUmemorytype and cudaMemcpy3DOperandType */
enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, BY_ADDRESS };
enum { MEMORY_HOST = 1, MEMORY_DEVICE, MEMORY_ARRAY, MEMORY_UNIFIED };
enum { OPERAND_POINTER = 1, OPERAND_ARRAY };

/* cudaPitchedPtr and cudaExtent */
typedef struct {
    Addr start;
    SizeT pitch, width, height;
} PitchedPointer;

typedef struct {
    SizeT width, height, depth;
} CudaExtent;

/* One side each of cudaMemcpy3DParms, CUDA_MEMCPY2D and CUDA_MEMCPY3D. The source comes first. */
typedef struct {
    Addr array;
    SizeT x, y, z;
    PitchedPointer pointer;
} RuntimeSide;

typedef struct {
    SizeT x, y;
    UInt memory;
    Addr host, device, array;
    SizeT pitch;
} DriverSide2D;

typedef struct {
    SizeT x, y, z, level;
    UInt memory;
    Addr host, device, array, reserved; /* CUDA_MEMCPY3D_PEER differs only in having a context in `reserved` */
    SizeT pitch, height;
} DriverSide3D;

/* cudaMemcpy3DOperand, which has the layout of the driver's. For an array, only `type` is valid. */
typedef struct {
    UInt type;
    Addr start;
    SizeT row_length, slice_height; /* in elements; 0 means that of the copy's extent */
    ULong location_hint;
} BatchSide;

static Bool skip(const HChar **text, const HChar *prefix) {
    Bool found = VG_(strncmp)(*text, prefix, VG_(strlen)(prefix)) == 0;
    *text += found ? VG_(strlen)(prefix) : 0;
    return found;
}

const CudaFunction *cuda_find_function(const HChar *symbol) {
    for (UInt i = 0; i < sizeof functions / sizeof functions[0]; i++) {
        const HChar *rest = symbol;
        if (!skip(&rest, functions[i].name))
            continue;
        if (functions[i].has_async)
            skip(&rest, "Async");
        skip(&rest, "_v2");
        if (!skip(&rest, "_ptds"))
            skip(&rest, "_ptsz");
        if (*rest == '\0' || *rest == '@')
            return &functions[i];
    }
    return NULL;
}

UWord cuda_argument(const UWord *arguments, UChar position, UWord otherwise) {
    return position != 0 ? arguments[position - 1] : otherwise;
}

static Bool set_places(CudaCopy *copy, UInt kind) {
    if (kind < BY_ADDRESS) {
        copy->to.place = kind == HOST_TO_HOST || kind == DEVICE_TO_HOST ? CUDA_HOST : CUDA_DEVICE;
        copy->from.place = kind == HOST_TO_HOST || kind == HOST_TO_DEVICE ? CUDA_HOST : CUDA_DEVICE;
    }
    return kind <= BY_ADDRESS;
}

static CudaSide runtime_side(const RuntimeSide *side) {
    const PitchedPointer *pointer = &side->pointer;
    Addr start = pointer->start + side->x + (side->y + side->z * pointer->height) * pointer->pitch;
    return (CudaSide){CUDA_BY_ADDRESS, side->array != 0 ? 0 : start, pointer->pitch, pointer->pitch * pointer->height};
}

/* With an array, the width is in its elements, whose size is unknown here. So at least that many bytes of each row are
   read, and at most the rest of the row is written. */
static CudaCopy runtime_copy(const RuntimeSide *to, const RuntimeSide *from, CudaExtent extent) {
    SizeT width = from->array != 0 ? VG_MIN(to->pointer.pitch - to->x, 16 * extent.width) : extent.width;
    return (CudaCopy){runtime_side(to), runtime_side(from), width, extent.height, extent.depth};
}

static Bool read_runtime_3d(CudaCopy *copy, Addr address) {
    struct {
        RuntimeSide from, to;
        CudaExtent extent;
        UInt kind;
    } raw;
    if (!client_read(&raw, address, sizeof raw))
        return False;
    *copy = runtime_copy(&raw.to, &raw.from, raw.extent);
    return set_places(copy, raw.kind);
}

static Bool read_runtime_peer_3d(CudaCopy *copy, Addr address) {
    struct {
        RuntimeSide from;
        Int from_device;
        RuntimeSide to;
        Int to_device;
        CudaExtent extent;
    } raw;
    if (!client_read(&raw, address, sizeof raw))
        return False;
    *copy = runtime_copy(&raw.to, &raw.from, raw.extent);
    return True;
}

static CudaSide driver_side(const DriverSide3D *side) {
    Addr start = side->memory == MEMORY_HOST ? side->host : side->device;
    start += side->x + (side->y + side->z * side->height) * side->pitch;
    CudaPlace place = side->memory == MEMORY_HOST ? CUDA_HOST : CUDA_DEVICE;
    return (CudaSide){side->memory == MEMORY_UNIFIED ? CUDA_BY_ADDRESS : place,
                      side->memory == MEMORY_ARRAY ? 0 : start, side->pitch, side->pitch * side->height};
}

static CudaSide driver_side_2d(const DriverSide2D *side) {
    return driver_side(&(DriverSide3D){side->x, side->y, .memory = side->memory, .host = side->host,
                                       .device = side->device, .pitch = side->pitch});
}

static Bool read_driver_2d(CudaCopy *copy, Addr address) {
    struct {
        DriverSide2D from, to;
        SizeT width, height;
    } raw;
    if (!client_read(&raw, address, sizeof raw))
        return False;
    *copy = (CudaCopy){driver_side_2d(&raw.to), driver_side_2d(&raw.from), raw.width, raw.height, 1};
    return True;
}

static Bool read_driver_3d(CudaCopy *copy, Addr address) {
    struct {
        DriverSide3D from, to;
        SizeT width, height, depth;
    } raw;
    if (!client_read(&raw, address, sizeof raw))
        return False;
    *copy = (CudaCopy){driver_side(&raw.to), driver_side(&raw.from), raw.width, raw.height, raw.depth};
    return True;
}

static CudaSide batch_side(const BatchSide *side, CudaExtent extent) {
    if (side->type != OPERAND_POINTER)
        return (CudaSide){.place = CUDA_DEVICE};
    SizeT pitch = side->row_length != 0 ? side->row_length : extent.width;
    SizeT rows = side->slice_height != 0 ? side->slice_height : extent.height;
    return (CudaSide){CUDA_BY_ADDRESS, side->start, pitch, pitch * rows};
}

/* With an array, all lengths are in its elements, whose size is unknown here. Then the copy is cut down to the elements
   that come before the first gap, at one byte each: whatever the size, those bytes are copied. */
static Bool read_batch_3d(CudaCopy *copy, Addr array, UWord index) {
    struct {
        BatchSide from, to;
        CudaExtent extent;
        UInt access_order, flags;
    } raw;
    if (!client_read(&raw, array + index * sizeof raw, sizeof raw))
        return False;
    *copy = (CudaCopy){batch_side(&raw.to, raw.extent), batch_side(&raw.from, raw.extent), raw.extent.width,
                       raw.extent.height, raw.extent.depth};
    if (raw.from.type == OPERAND_ARRAY || raw.to.type == OPERAND_ARRAY) {
        const CudaSide *pointer = raw.from.type == OPERAND_ARRAY ? &copy->to : &copy->from;
        if (pointer->row_pitch != copy->width)
            copy->height = 1;
        if (pointer->slice_pitch != copy->width * copy->height)
            copy->depth = 1;
    }
    return True;
}

/* cudaMemset3D(pointer, value, extent) takes both structs by value. */
static Bool read_set_3d(CudaCopy *copy, const UWord *arguments) {
    PitchedPointer to;
    CudaExtent extent;
    STATIC_ASSERT(ARCH_REGISTER_ARGUMENTS + (sizeof to + sizeof extent) / sizeof(UWord) <= HOOK_MAX_ARGUMENTS);
    if (!arch_read_struct_argument(arguments, 0, 0, &to, sizeof to) ||
        !arch_read_struct_argument(arguments, 2, sizeof to, &extent, sizeof extent))
        return False;
    *copy = runtime_copy(&(RuntimeSide){.pointer = to}, &(RuntimeSide){0}, extent);
    return True;
}

/* cudaMemsetParams and CUDA_MEMSET_NODE_PARAMS have one layout. */
static Bool read_set_node(CudaCopy *copy, Addr address) {
    struct {
        Addr start;
        SizeT pitch;
        UInt value, element_bytes;
        SizeT width, height;
    } raw;
    if (!client_read(&raw, address, sizeof raw))
        return False;
    *copy = (CudaCopy){.to = {CUDA_BY_ADDRESS, raw.start, .row_pitch = raw.pitch}, .height = raw.height, .depth = 1};
    return !__builtin_mul_overflow(raw.width, raw.element_bytes, &copy->width);
}

/* Replaces the address of an array by its element. */
static Bool pick(UWord *word, UWord index) {
    return client_read(word, *word + index * sizeof *word, sizeof *word);
}

Bool cuda_read_copy(CudaCopy *copy, const CudaFunction *function, const UWord *arguments, UWord index) {
    *copy = (CudaCopy){.to = {function->to_place, cuda_argument(arguments, function->to, 0),
                              .row_pitch = cuda_argument(arguments, function->to_pitch, 0)},
                       .from = {function->from_place, cuda_argument(arguments, function->from, 0),
                                .row_pitch = cuda_argument(arguments, function->from_pitch, 0)},
                       .width = cuda_argument(arguments, function->width, 1),
                       .height = cuda_argument(arguments, function->height, 1),
                       .depth = 1};
    UWord count = copy->height;
    switch (function->action) {
    case CUDA_COPY:
        return index == 0 && !__builtin_mul_overflow(copy->width, VG_MAX(function->element_bytes, 1), &copy->width) &&
               set_places(copy, (UInt)cuda_argument(arguments, function->kind, BY_ADDRESS));
    case CUDA_COPY_BATCH:
        copy->height = 1;
        return index < count && pick(&copy->to.start, index) && pick(&copy->from.start, index) &&
               pick(&copy->width, index);
    case CUDA_COPY_RUNTIME_3D:
        return index == 0 && read_runtime_3d(copy, arguments[0]);
    case CUDA_COPY_RUNTIME_PEER_3D:
        return index == 0 && read_runtime_peer_3d(copy, arguments[0]);
    case CUDA_COPY_DRIVER_2D:
        return index == 0 && read_driver_2d(copy, arguments[0]);
    case CUDA_COPY_DRIVER_3D:
        return index == 0 && read_driver_3d(copy, arguments[0]);
    case CUDA_COPY_BATCH_3D:
        return index < arguments[0] && read_batch_3d(copy, arguments[1], index);
    case CUDA_SET_3D:
        return index == 0 && read_set_3d(copy, arguments);
    case CUDA_SET_NODE:
        return index == 0 && read_set_node(copy, copy->to.start);
    default:
        return False;
    }
}
