/* A dict has a table of keys: a header, a hash index, and then the entries in the order of their insertion. An entry
   ends with a key and its value. The instances of one class may share such a table, and then keep their values apart.
 */
#include "frameworks/cpython_dict.h"

#include "frameworks/cpython.h"
#include "frameworks/cpython_objects.h"

enum { DICT_KEYS = 32, DICT_VALUES = 40, TYPE_DICT_OFFSET = 288, MANAGED_DICT = -24 };
enum { FLAG_MANAGED_DICT = 1 << 4, FLAG_DICT = 1 << 29 };
enum { MAX_ENTRIES = 1 << 20 };

/* Returns the first entry. */
static Addr read_keys_310(Addr keys, DictCursor *cursor) {
    enum { SLOTS = 8, N_ENTRIES = 32, INDEX = 40 };
    UWord slots = cpython_word(keys + SLOTS);
    cursor->left = cpython_word(keys + N_ENTRIES);
    cursor->key_step = 3 * sizeof(Addr);
    return keys + INDEX + slots * (slots <= 0xFF ? 1 : slots <= 0xFFFF ? 2 : 4);
}

/* From 3.11 on, a table whose keys are all strings stores no hashes. */
static Addr read_keys(Addr keys, DictCursor *cursor) {
    enum { LOG2_INDEX_BYTES = 9, KIND = 10, N_ENTRIES = 24, INDEX = 32, KIND_GENERAL = 0 };
    cursor->left = cpython_word(keys + N_ENTRIES);
    cursor->key_step = ((UChar)cpython_word(keys + KIND) == KIND_GENERAL ? 3 : 2) * sizeof(Addr);
    return keys + INDEX + (1UL << (cpython_word(keys + LOG2_INDEX_BYTES) & 63));
}

DictCursor cpython_dict_open(Addr dict) {
    DictCursor cursor = {0};
    const CPythonLayout *layout = cpython_layout();
    if (layout == NULL || !cpython_is_alive(dict) || !cpython_has_type_flag(dict, FLAG_DICT))
        return cursor;
    Addr entry = (layout->minor_version == 10 ? read_keys_310 : read_keys)(cpython_word(dict + DICT_KEYS), &cursor);
    cursor.next_key = entry + cursor.key_step - 2 * sizeof(Addr);
    cursor.next_value = cursor.next_key + sizeof(Addr);
    cursor.value_step = cursor.key_step;
    Addr values = cpython_word(dict + DICT_VALUES);
    if (values != 0) {
        /* From 3.13 on, the values follow a word whose first byte is their capacity. */
        Bool has_header = layout->minor_version >= 13;
        UChar capacity = (UChar)cpython_word(values);
        cursor.next_value = values + (has_header ? sizeof(Addr) : 0);
        cursor.value_step = sizeof(Addr);
        cursor.left = has_header && capacity < cursor.left ? capacity : cursor.left;
    }
    cursor.left = cursor.left <= MAX_ENTRIES ? cursor.left : 0;
    return cursor;
}

/* An entry that was deleted has no value. */
Bool cpython_dict_next(DictCursor *cursor) {
    for (cursor->value = 0; cursor->value == 0 && cursor->left > 0; cursor->left--) {
        cursor->key = cpython_word(cursor->next_key);
        cursor->value = cpython_word(cursor->next_value);
        cursor->next_key += cursor->key_step;
        cursor->next_value += cursor->value_step;
    }
    return cursor->value != 0;
}

Addr cpython_attribute(Addr object, const HChar *name) {
    Word offset = cpython_has_type_flag(object, FLAG_MANAGED_DICT)
                      ? MANAGED_DICT
                      : (Word)cpython_word(cpython_type_of(object) + TYPE_DICT_OFFSET);
    Addr dict = offset != 0 ? cpython_word(object + offset) : 0;
    /* In 3.12, an odd address stands for values that have no dict yet. */
    for (DictCursor item = cpython_dict_open(dict % 2 == 0 ? dict : 0); cpython_dict_next(&item);)
        if (cpython_text_is(cpython_layout(), item.key, name))
            return item.value;
    return 0;
}
