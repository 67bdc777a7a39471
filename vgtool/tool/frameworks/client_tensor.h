/* Reads the description of a tensor that the client has passed in a request. */
#ifndef UNDEFGRIND_FRAMEWORKS_CLIENT_TENSOR_H
#define UNDEFGRIND_FRAMEWORKS_CLIENT_TENSOR_H

#include "tensor/registry.h"

/* Longer strings are cut. */
enum { CLIENT_TEXT_BYTES = 512 };

/* A spec, and the room that its pointers point to. */
typedef struct {
    TensorSpec spec;
    HChar framework[CLIENT_TEXT_BYTES], dtype[CLIENT_TEXT_BYTES], name[CLIENT_TEXT_BYTES];
    Long shape[TENSOR_MAX_RANK], strides[TENSOR_MAX_RANK];
} ClientTensor;

/* All return False if they meet unreadable memory. */

/* *text becomes `room`, or NULL if `from` is. */
Bool client_tensor_read_text(const HChar **text, HChar room[CLIENT_TEXT_BYTES], Addr from);

/* Reads an UndefgrindTensor. Also returns False if its rank is too high. */
Bool client_tensor_read(ClientTensor *tensor, Addr from);

/* Reads a DLTensor. Also returns False if its rank is too high or its data is on a device. */
Bool client_tensor_read_dlpack(ClientTensor *tensor, Addr from, Addr name);

#endif
