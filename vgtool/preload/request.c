/* Lets a language without inline assembly make client requests. The Python package looks this function up by name, and
   takes its absence to mean that the tool is not running. So its name and arguments never change. */
#include "undefgrind.h"

uintptr_t undefgrind_client_request(uintptr_t code, uintptr_t a1, uintptr_t a2, uintptr_t a3, uintptr_t a4,
                                    uintptr_t a5);

uintptr_t undefgrind_client_request(uintptr_t code, uintptr_t a1, uintptr_t a2, uintptr_t a3, uintptr_t a4,
                                    uintptr_t a5) {
    return undefgrind_request(code, a1, a2, a3, a4, a5);
}
