/* What every part of the describer needs: memory, strings, hashes and two containers.
   Running out of memory ends the program, which the tool survives. */
#ifndef UNDEFGRIND_DESCRIBE_SUPPORT_H
#define UNDEFGRIND_DESCRIBE_SUPPORT_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed, and never freed: what is learnt of a module holds for the whole run. */
void *lasting(size_t size);
void *lasting_copy(const void *item, size_t size);
const char *lasting_string(const char *string);

/* These last until scratch_reset, which follows each answer. */
void *scratch(size_t size);
__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);
void scratch_reset(void);

/* NULL is equal to nothing, and starts with nothing. Lists end with NULL. */
bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool is_one_of(const char *string, const char *const *list);
bool starts_with_one_of(const char *string, const char *const *prefixes);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

uint64_t hash_number(uint64_t hash, uint64_t number);
uint64_t hash_string(uint64_t hash, const char *string);

/* A C++ symbol as the source spells it, in scratch memory; any other as it is. */
const char *demangle(const char *symbol);

/* A growing array, empty when zeroed. Adding may move the items. */
#define LIST(Item)                                                                                                     \
    struct {                                                                                                           \
        Item *items;                                                                                                   \
        size_t count;                                                                                                  \
    }
#define LIST_ADD(list, ...)                                                                                            \
    ((list).items = list_grow((list).items, (list).count, sizeof *(list).items),                                       \
     (list).items[(list).count] = (__VA_ARGS__), (list).count++)
#define FOR_EACH(item, list)                                                                                           \
    for (__typeof__(&*(list).items) item = (list).items; item != (list).items + (list).count; item++)
void *list_grow(void *items, size_t count, size_t item_size);

/* From numbers to pointers, empty when zeroed. */
typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

void *map_get(const Map *map, uint64_t key);
void map_put(Map *map, uint64_t key, void *value);
void map_free(Map *map);

/* Adds the key, and returns whether it is new. */
bool map_add(Map *map, uint64_t key);

#endif
