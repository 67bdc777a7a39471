/* Reads libstdc++'s types in the client's memory. All return False for anything that is not what they expect. */
#ifndef UNDEFGRIND_FRAMEWORKS_CXX_H
#define UNDEFGRIND_FRAMEWORKS_CXX_H

#include "pub_tool_basics.h"

/* Longer texts are cut. */
enum { CXX_TEXT_BYTES = 256 };

/* The size of a std::string of the C++11 ABI. */
enum { CXX_STRING_BYTES = 2 * sizeof(Addr) + 16 };

typedef struct {
    Addr begin, end, capacity_end;
} CxxVector;

typedef struct {
    UWord length;
    Addr text;
} CxxStringView;

/* Only for a view that is not empty and ends where a C string does, as a view of a whole std::string. */
Bool cxx_read_view(HChar text[CXX_TEXT_BYTES], CxxStringView view);

/* Only for a std::string of the C++11 ABI that is not empty. */
Bool cxx_read_string(HChar text[CXX_TEXT_BYTES], Addr string);

/* Also for one that is empty. */
Bool cxx_is_string(Addr string);

Bool cxx_read_vector(CxxVector *vector, Addr from);

/* Gives 0 if it cannot be read. */
Addr cxx_read_pointer(Addr from);

#endif
