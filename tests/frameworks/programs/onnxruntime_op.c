/* Custom ops for ONNX Runtime. Its wheels have no headers, so they use the C API's table by slot. */
#include <stddef.h>
#include <stdint.h>

typedef void *(*Function)();

enum { CREATE_DOMAIN = 26, ADD_OP, ADD_DOMAIN, TENSOR_DATA = 51, GET_INPUT = 90, GET_OUTPUT, FLOAT = 1 };

static Function *api;
static const int64_t shape[] = {4, 8};

static float *data_of(void *value) {
    float *data;
    api[TENSOR_DATA](value, &data);
    return data;
}

/* Copies as many rows as the input's first element says. */
static void copy_rows(void *kernel, void *context) {
    void *input, *output;
    api[GET_OUTPUT](context, (size_t)0, shape, (size_t)2, &output);
    api[GET_INPUT](context, (size_t)0, &input);
    float *from = data_of(input), *to = data_of(output);
    for (int i = 0; i < 8 * (int)from[0]; i++)
        to[i] = from[i];
}

static size_t zero(void) {
    return 0;
}

static size_t one(void) {
    return FLOAT;
}

static const char *name(void) {
    return "CopyRows";
}

static const char *other_name(void) {
    return "OtherRows";
}

void *RegisterCustomOps(void *options, Function *base) {
    /* The version, then CreateKernel, GetName, the provider, the types and counts, and KernelCompute. */
    static void *op[32] = {(void *)13, one, name, zero, one, one, one, one, copy_rows, zero, zero, zero, zero};
    static void *other[32] = {(void *)13, one, other_name, zero, one, one, one, one, copy_rows, zero, zero, zero, zero};
    void *domain;
    api = base[0](14);
    api[CREATE_DOMAIN]("test", &domain);
    api[ADD_OP](domain, op);
    api[ADD_OP](domain, other);
    return api[ADD_DOMAIN](options, domain);
}
