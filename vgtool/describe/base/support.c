#include "base/support.h"

#include <obstack.h>
#include <stdarg.h>
#include <stdio.h>

#define obstack_chunk_alloc lasting
#define obstack_chunk_free free

extern char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

static void *checked(void *memory) {
    if (memory == NULL)
        exit(EXIT_FAILURE);
    return memory;
}

void *lasting(size_t size) {
    return checked(calloc(1, size));
}

void *lasting_copy(const void *item, size_t size) {
    return memcpy(lasting(size), item, size);
}

const char *lasting_string(const char *string) {
    return string != NULL ? checked(strdup(string)) : NULL;
}

static struct obstack scratch_memory;
static void *scratch_start;

void *scratch(size_t size) {
    if (scratch_start == NULL) {
        obstack_init(&scratch_memory);
        scratch_start = obstack_alloc(&scratch_memory, 1);
    }
    return memset(checked(obstack_alloc(&scratch_memory, size)), 0, size);
}

void scratch_reset(void) {
    if (scratch_start != NULL)
        obstack_free(&scratch_memory, NULL);
    scratch_start = NULL;
}

char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *text = scratch(size + 1);
    va_start(arguments, pattern);
    vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

bool equal(const char *a, const char *b) {
    return a != NULL && b != NULL && strcmp(a, b) == 0;
}

bool starts_with(const char *string, const char *prefix) {
    return string != NULL && strncmp(string, prefix, strlen(prefix)) == 0;
}

bool is_one_of(const char *string, const char *const *list) {
    while (*list != NULL && !equal(string, *list))
        list++;
    return *list != NULL;
}

bool starts_with_one_of(const char *string, const char *const *prefixes) {
    while (*prefixes != NULL && !starts_with(string, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

uint64_t hash_number(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * 0x9E3779B97F4A7C15ULL + 1;
    return hash ^ hash >> 29;
}

uint64_t hash_string(uint64_t hash, const char *string) {
    for (; string != NULL && *string != '\0'; string++)
        hash = hash_number(hash, *string);
    return hash_number(hash, 0);
}

const char *demangle(const char *symbol) {
    char *plain = starts_with(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *result = plain != NULL ? format("%s", plain) : symbol;
    free(plain);
    return result;
}

void *list_grow(void *items, size_t count, size_t item_size) {
    bool full = (count & (count - 1)) == 0;
    return full ? checked(reallocarray(items, count == 0 ? 1 : 2 * count, item_size)) : items;
}

struct MapEntry {
    uint64_t key;
    void *value; /* NULL in a free entry */
};

static struct MapEntry *entry_for(const Map *map, uint64_t key) {
    size_t i = hash_number(0, key) & (map->capacity - 1);
    while (map->entries[i].value != NULL && map->entries[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return &map->entries[i];
}

void *map_get(const Map *map, uint64_t key) {
    return map->count != 0 ? entry_for(map, key)->value : NULL;
}

void map_put(Map *map, uint64_t key, void *value) {
    assert(value != NULL);
    if (2 * map->count >= map->capacity) {
        Map old = *map;
        map->capacity = MAX(16, 2 * old.capacity);
        map->entries = lasting(map->capacity * sizeof *map->entries);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].value != NULL)
                *entry_for(map, old.entries[i].key) = old.entries[i];
        free(old.entries);
    }
    struct MapEntry *entry = entry_for(map, key);
    map->count += entry->value == NULL;
    *entry = (struct MapEntry){key, value};
}

bool map_add(Map *map, uint64_t key) {
    size_t before = map->count;
    map_put(map, key, map);
    return map->count != before;
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
