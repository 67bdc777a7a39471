#include "frameworks/cxx.h"

#include "pub_tool_libcbase.h"

#include "vgcore/client.h"

enum { MAX_TEXT_LENGTH = 1 << 16 };

Bool cxx_read_view(HChar text[CXX_TEXT_BYTES], CxxStringView view) {
    HChar end;
    return view.length > 0 && view.length <= MAX_TEXT_LENGTH && client_read(&end, view.text + view.length, 1) &&
           end == '\0' && client_read_string(text, CXX_TEXT_BYTES, view.text) &&
           VG_(strlen)(text) == VG_MIN(view.length, CXX_TEXT_BYTES - 1);
}

Bool cxx_read_string(HChar text[CXX_TEXT_BYTES], Addr string) {
    struct {
        Addr text;
        UWord length;
    } head;
    return client_read(&head, string, sizeof head) &&
           cxx_read_view(text, (CxxStringView){.length = head.length, .text = head.text});
}

/* A short string points to its own buffer, which follows its length. */
Bool cxx_is_string(Addr string) {
    HChar text[CXX_TEXT_BYTES];
    return cxx_read_pointer(string) == string + 2 * sizeof(Addr) || cxx_read_string(text, string);
}

Bool cxx_read_vector(CxxVector *vector, Addr from) {
    return client_read(vector, from, sizeof *vector) && vector->begin <= vector->end &&
           vector->end <= vector->capacity_end;
}

Addr cxx_read_pointer(Addr from) {
    Addr pointer;
    return client_read(&pointer, from, sizeof pointer) ? pointer : 0;
}
