/* Reads an ExecuTorch method in the client's memory: the serialised plan, and the runtime's tensors for its values. */
#ifndef UNDEFGRIND_FRAMEWORKS_EXECUTORCH_LAYOUT_H
#define UNDEFGRIND_FRAMEWORKS_EXECUTORCH_LAYOUT_H

#include "tensor/registry.h"

enum { EXECUTORCH_NAME_BYTES = 256 };

/* The start of a runtime::Method. */
typedef struct {
    UWord chain, instruction;
    Addr program, memory_manager, temporary_allocator, plan, tracer;
    UWord n_values;
    Addr values;
} ExecutorchMethod;

typedef struct {
    Addr implementation; /* the TensorImpl */
    TensorSpec spec;     /* with no name and no stack */
    Long shape[TENSOR_MAX_RANK], strides[TENSOR_MAX_RANK];
    SizeT capacity; /* in bytes; more than its size if the shape is dynamic */
} ExecutorchTensor;

typedef enum { VALUE_OTHER, VALUE_TENSOR, VALUE_PLANNED_TENSOR, VALUE_MISREAD } ValueKind;

/* Returns False unless the method agrees with its plan. */
Bool executorch_read_method(ExecutorchMethod *method, Addr from);

/* The vector of value numbers that the next instruction gets, or 0 if it calls nothing. *op is its operator's table,
   or 0 for a delegate. */
Addr executorch_next_arguments(const ExecutorchMethod *method, Addr *op);

/* The vector of value numbers in a list of tensors, or 0 for another kind of value. */
Addr executorch_list(const ExecutorchMethod *method, UInt value);

/* The number of the value that is this input. */
UInt executorch_input(const ExecutorchMethod *method, UWord index);

/* VALUE_OTHER includes tensors that are empty, have no memory or are on a device. */
ValueKind executorch_read_value(ExecutorchTensor *tensor, const ExecutorchMethod *method, UInt value);

Bool executorch_read_tensor(ExecutorchTensor *tensor, Addr implementation);

/* Gives its name in the model and returns True, if the plan has that. Else gives its place in the method, and the
   operator `op` unless that is 0. */
Bool executorch_name(HChar name[EXECUTORCH_NAME_BYTES], const ExecutorchMethod *method, UInt value, Addr op);

/* The lines that the next instruction comes from. A plan has them only if it was exported with emit_stacktrace. */
GraphValue executorch_next_source(const ExecutorchMethod *method);

#endif
