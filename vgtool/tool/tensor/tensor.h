/* The tensor registry, as the engine and the reports see it. Adapters make tensors through tensor/registry.h. */
#ifndef UNDEFGRIND_TENSOR_TENSOR_H
#define UNDEFGRIND_TENSOR_TENSOR_H

#include "pub_tool_basics.h"
#include "pub_tool_xarray.h"

#include "origin/source.h"

/* Memory with more axes keeps its plain origin. */
enum { TENSOR_MAX_RANK = 16 };

typedef struct {
    Long length;      /* in elements */
    Long stride_bits; /* between neighbours; on the last axis, between blocks. May be 0 or negative. */
} TensorAxis;

/* Where a parameter or buffer is in its model. The strings are interned, and NULL for a tensor that is in none. */
typedef struct {
    const HChar *name;    /* as "layers.2.bias" */
    const HChar *pattern; /* equal for the tensors that have one bug in common, such as each layer's bias */
    Bool certain;         /* False if the model has only a view of it */
} ModelPath;

/* What a runtime's graph says of one of its values. Each may be NULL. */
typedef struct {
    const HChar *operation;    /* that makes it, as in "output 1 of Split" */
    const PythonStack *source; /* the lines that the operation was exported from */
    /* The innermost of those lines that do nothing after the operation, so that its value is what they assign. */
    const PythonStack *finished;
} GraphValue;

typedef struct Tensor Tensor;

/* How an adapter looks through the client's models. The tensor is alive. Both are slow. */
typedef struct {
    ModelPath (*find_path)(const Tensor *tensor);
    void (*list_unwritten)(const Tensor *tensor, XArray *paths);
} ModelReader;

/* Its layout never changes. Strings are never freed. */
struct Tensor {
    Tag tag;
    const HChar *framework; /* "NumPy", "PyTorch"...; NULL if the client named none */
    const HChar *dtype;     /* NumPy's name where there is one; NULL if unknown */
    HChar *given_name;      /* owned; use tensor_name */
    const Trace *born;
    const Trace *assigned;     /* where it was made before it had this memory, and so got its variable; or NULL */
    Bool is_scratch;           /* a kernel made it for itself: it is not what the Python call that made it returns */
    const ModelReader *models; /* NULL if its framework has none */
    ModelPath path;            /* use tensor_path */
    Bool path_is_final;
    ModelPath path_in_state_dict; /* stands in for `path` once the model is gone */
    GraphValue in_graph;
    UWord handle; /* for its adapter's own use */
    Addr start;   /* of its region */
    SizeT size;
    Addr data;         /* element [0, 0...] */
    UInt block_bits;   /* the size of a block, which is one element unless the type is quantised in groups */
    UInt block_length; /* elements in a block */
    UInt rank;
    TensorAxis axes[]; /* outermost first */
};

/* For Object.tag and Copy.into. Accepts NULL. */
static inline const Tensor *tensor_from_tag(const Tag *tag) {
    return (const Tensor *)tag;
}

/* The name that the framework or the client has given it by now, else its path in a model, else the target of the
   Python assignment that created it, else NULL. *certain becomes False where the text should say "probably". Good until
   client code next runs. The first call for a line of Python asks the describer. */
const HChar *tensor_name(const Tensor *tensor, Bool *certain);

/* What release 0.1.0 called it, for the suppressions and fingerprints of that release. */
const HChar *tensor_name_v1(const Tensor *tensor);

/* Only the first call takes time, and the answer never changes after it. */
ModelPath tensor_path(const Tensor *tensor);

/* Adds the paths (const HChar *) of the other tensors in its model that have undefined elements now. */
void tensor_list_unwritten_in_model(const Tensor *tensor, XArray *paths);

/* Fills index[0 .. rank) with the element that holds a bit of the region, such as Provenance.bit_offset.
   Returns False if the bit lies between elements. */
Bool tensor_index_of_bit(const Tensor *tensor, ULong bit_offset, Long index[TENSOR_MAX_RANK]);

/* The room for the text is what limits the list: it cannot hold as many boxes as this. */
enum { UNWRITTEN_MAX_BOXES = 104, UNWRITTEN_TEXT_BYTES = 512 };

/* The indices start, start + step... below stop. */
typedef struct {
    Long start, stop, step;
} Slice;

/* The elements of a tensor that had an undefined bit. */
typedef struct {
    ULong elements; /* in the whole tensor */
    ULong count;    /* how many were unwritten; only a lower bound if `partial` */
    Bool partial;   /* the snapshot covered only a part of the tensor */
    Bool more;      /* the boxes leave some of the `count` elements out */
    UInt n_boxes;
    Slice boxes[UNWRITTEN_MAX_BOXES][TENSOR_MAX_RANK]; /* disjoint; one slice for each axis */
    HChar text[UNWRITTEN_TEXT_BYTES];                  /* the boxes as in Python: "[3, :], [0:2, 1::2], ..." */
} Unwritten;

enum { BOX_TEXT_BYTES = 64 * TENSOR_MAX_RANK + 8 };

/* Writes one box as in Python: "[0:2, 1::2]". */
void tensor_print_box(const Tensor *tensor, const Slice box[TENSOR_MAX_RANK], HChar text[BOX_TEXT_BYTES]);

/* `snapshot` is the Source.unwritten of a source whose object is this tensor. */
void tensor_unwritten(const Tensor *tensor, const Snapshot *snapshot, Unwritten *unwritten);

#endif
