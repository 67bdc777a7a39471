#include <cstdio>
#include <cstdlib>

int main() {
    static char global[16];
    char local[16];

    void *twice = malloc(16); // ORIGIN double
    free(twice);
    free(twice); // USE double

    char *block = static_cast<char *>(calloc(16, 1));
    free(block + 4);                                   // USE inside
    free(local);                                       // USE stack
    free(global);                                      // USE global
    free(reinterpret_cast<void *>(-4096L));            // USE wild
    void *moved = realloc(twice, 32);                  // USE realloc
    operator delete[](static_cast<void *>(block + 8)); // USE delete

    free(nullptr);
    std::printf("%d %d %d\n", block[4], moved == nullptr, malloc(16) != malloc(16));
    free(block);
}
