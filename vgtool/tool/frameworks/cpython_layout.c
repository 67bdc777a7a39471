#include "frameworks/cpython_layout.h"

#include "frameworks/adapter.h"
#include "frameworks/cpython_objects.h"
#include "hooks/hooks.h"
#include "vgcore/client.h"

/* clang-format off */
static const CPythonLayout layouts[] = {
    /*   state    frame                   code                                    str
         frame cf caller code position    first_line file name lines instructions ascii unicode */
    {10, 24,   -1, 24,   32,  96,         40,        104, 112, 120,  0,           48,   72},
    {11, 56,    8, 48,   32,  56,         72,        112, 120, 136,  184,         48,   72},
    {12, 56,    0,  8,    0,  56,         68,        112, 120, 136,  192,         40,   56},
    {13, 72,   -1,  8,    0,  56,         68,        112, 120, 136,  200,         40,   56},
    {14, 72,   -1,  8,    0,  56,         68,        112, 120, 136,  208,         40,   56},
};
/* clang-format on */

enum { RELEASE_CANDIDATE = 0xC };

/* As PY_VERSION_HEX, or 0 before 3.10. Py_Version came with 3.11, and Py_NewRef with 3.10. */
static UWord find_version(const DebugInfo *object) {
    UWord version;
    if (client_read(&version, hooks_find_symbol(object, "Py_Version"), sizeof version))
        return version;
    return hooks_find_symbol(object, "Py_NewRef") != 0 ? 0x030A00F0 : 0;
}

/* The layout of a version can change until its first release candidate. */
static const CPythonLayout *find_layout(UWord version) {
    for (UInt i = 0; i < sizeof layouts / sizeof layouts[0]; i++)
        if (version >> 16 == (0x300 | layouts[i].minor_version) && (version & 0xFFFF) >> 4 >= RELEASE_CANDIDATE)
            return &layouts[i];
    return NULL;
}

const CPythonLayout *cpython_layout_of(const DebugInfo *object) {
    const CPythonLayout *layout = find_layout(find_version(object));
    const HChar *reason = NULL;
    if (layout == NULL)
        reason = "it is not a release from 3.10 to 3.14";
    else if (!cpython_type_is_named(hooks_find_symbol(object, "PyCode_Type"), "code"))
        reason = "its objects have another header, as in a free-threaded build";
    if (reason == NULL)
        return layout;
    adapter_unknown_version("Python", reason);
    return NULL;
}
