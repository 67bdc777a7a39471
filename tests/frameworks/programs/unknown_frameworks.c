/* With -DLIBRARY, a stand-in that has the names by which NumPy, PyTorch and CPython are recognised, and nothing else of
   them. Without, a program that passes it wild pointers, and then uses a block that it never wrote. */
#include <stdlib.h>

void *_PyEval_EvalFrameDefault(void *state);
void *PyType_GenericAlloc(void *type);
int PyTraceMalloc_Track(unsigned domain, void *data, size_t size);

#ifdef LIBRARY
void *_PyEval_EvalFrameDefault(void *state) {
    return malloc(16);
}

void *PyType_GenericAlloc(void *type) {
    return type;
}

int PyTraceMalloc_Track(unsigned domain, void *data, size_t size) {
    return 0;
}
#else
int main(void) {
    char *block = NULL;
    for (int i = 0; i < 2; i++) {
        block = _PyEval_EvalFrameDefault((void *)-8);
        PyTraceMalloc_Track(389047, block, (size_t)PyType_GenericAlloc((void *)16));
    }
    if (block[3]) // USE
        free(block);
    return 0;
}
#endif
