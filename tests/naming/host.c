/* Uses what a library left behind after the library is gone, and another has taken its addresses. */
#include "expect.h"
#include <dlfcn.h>

int main(int argc, char **argv) {
    void *plugin = dlopen(argv[1], RTLD_NOW);
    int copied;
    int *level = ((int *(*)(void))dlsym(plugin, "from_heap"))();
    ((void (*)(int *))dlsym(plugin, "from_stack"))(&copied);
    dlclose(plugin);
    if (dlopen(argv[2], RTLD_NOW) == NULL) return 1;
    if (argc > 3 && rename(argv[3], argv[1]) != 0) return 1;
    USE(*level); // HEAP
    USE(copied); // STACK
    return 0;
}
