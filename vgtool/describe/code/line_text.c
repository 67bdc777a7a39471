#include "code/line_text.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/stat.h>

enum { LARGEST_FILE_BYTES = 16 << 20 };

typedef LIST(uint64_t) LineHashes;

static bool is_as_compiled(const ElfModule *module, const char *path) {
    struct stat source;
    struct stat binary;
    if (stat(path, &source) != 0 || stat(module->path, &binary) != 0)
        return false;
    bool is_newer = source.st_mtim.tv_sec != binary.st_mtim.tv_sec ? source.st_mtim.tv_sec > binary.st_mtim.tv_sec
                                                                   : source.st_mtim.tv_nsec > binary.st_mtim.tv_nsec;
    return !is_newer && S_ISREG(source.st_mode) && source.st_size <= LARGEST_FILE_BYTES;
}

static uint64_t hash_line(const char *line) {
    uint64_t hash = 0;
    for (const char *c = line; *c != '\0' && !starts_with(c, "//"); c++) {
        if (!isspace((unsigned char)*c))
            hash = hash_number(hash, (unsigned char)*c);
    }
    return hash;
}

static LineHashes *hash_file(const ElfModule *module, const char *path) {
    LineHashes *hashes = lasting(sizeof *hashes);
    FILE *file = is_as_compiled(module, path) ? fopen(path, "r") : NULL;
    if (file == NULL)
        return hashes;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) >= 0;)
        LIST_ADD(*hashes, hash_line(line));
    free(line);
    fclose(file);
    return hashes;
}

bool line_text_hash(const ElfModule *module, const char *path, uint64_t line, uint64_t *hash) {
    static Map files;
    if (path == NULL)
        return false;
    uint64_t key = hash_string((uint64_t)module, path);
    LineHashes *hashes = map_get(&files, key);
    if (hashes == NULL) {
        hashes = hash_file(module, path);
        map_put(&files, key, hashes);
    }
    if (line == 0 || line > hashes->count)
        return false;
    *hash = hashes->items[line - 1];
    return true;
}
