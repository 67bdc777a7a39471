/* Reads ONNX Runtime's objects in the client's memory. Its wheels have no symbols and its classes are private, so each
   reader checks what it finds against the run-time type information, or against a second way to the same fact. */
#ifndef UNDEFGRIND_FRAMEWORKS_ONNXRUNTIME_LAYOUT_H
#define UNDEFGRIND_FRAMEWORKS_ONNXRUNTIME_LAYOUT_H

#include "frameworks/cxx.h"
#include "tensor/registry.h"

#define ONNXRUNTIME_FRAME_CLASS "N11onnxruntime14ExecutionFrameE"

/* A node that is running. Its arguments are numbered: the inputs, those of its subgraphs, then the outputs. */
typedef struct {
    Addr kernel;
    UInt n_inputs, first_output;
    UWord most_arguments;
    Addr value_numbers; /* an int for each argument */
    Addr values;        /* the run's OrtValues */
    UWord n_values;
} OrtNode;

typedef struct {
    TensorSpec spec; /* with no name and no stack */
    Long shape[TENSOR_MAX_RANK];
    SizeT bytes;
} OrtTensor;

/* ORT_OTHER is any value that is not a dense tensor of whole bytes on the host, with at most TENSOR_MAX_RANK axes.
   Only `spec.data` is then set, and it is 0 unless the value is a tensor. */
typedef enum { ORT_OTHER, ORT_TENSOR, ORT_MISREAD } OrtValueKind;

/* Reads an OpKernelContext. Returns False if it has another layout. */
Bool onnxruntime_read_node(OrtNode *node, Addr context);

/* The OrtValue of an argument, or 0 for an optional one that is absent. */
Addr onnxruntime_argument(const OrtNode *node, UWord number);

/* One of a run's OrtValues, or 0 unless `frame` is an ExecutionFrame that has so many. */
Addr onnxruntime_frame_value(Addr frame, UInt number);

OrtValueKind onnxruntime_read_value(OrtTensor *tensor, Addr value);

/* Such as "MatMul". Returns False if it cannot be found. */
Bool onnxruntime_op_type(HChar type[CXX_TEXT_BYTES], const OrtNode *node);

/* The name that the graph gives to an output. Returns False if it cannot be found. */
Bool onnxruntime_output_name(HChar name[CXX_TEXT_BYTES], const OrtNode *node, UInt output);

#endif
