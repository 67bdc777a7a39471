#include "leaks/heuristics.h"

#include "pub_tool_aspacemgr.h"

#include "leaks/words.h"

/* The slots of a vtable that are searched for a function. Those of an abstract class's destructors are null. */
enum { VTABLE_SLOTS = 4 };

/* libstdc++'s string before C++11: a length, a capacity and a reference count, then the characters and a null. */
static Bool is_std_string(const LiveBlock *block, SizeT offset) {
    UWord length, capacity;
    return offset == 3 * sizeof(UWord) && words_read(block->start, &length) &&
           words_read(block->start + sizeof(UWord), &capacity) && length <= capacity &&
           capacity == block->size - offset - 1;
}

/* An allocator's wrapper, such as SQLite's, that puts the size in front of what it returns. */
static Bool is_after_length(const LiveBlock *block, SizeT offset) {
    UWord length;
    return offset == sizeof(ULong) && words_read(block->start, &length) && length == block->size - offset;
}

/* By the C++ ABI, new[] puts the number of elements in front of those that have a destructor. */
static Bool is_new_array(const LiveBlock *block, SizeT offset) {
    UWord count;
    return offset == sizeof(UWord) && words_read(block->start, &count) && count != 0 &&
           (block->size - offset) % count == 0;
}

static Bool is_in_file(Addr a, Bool must_be_code) {
    const NSegment *segment = VG_(am_find_nsegment)(a);
    return segment != NULL && segment->kind == SkFileC && (segment->hasX || !must_be_code);
}

static Bool has_vtable(Addr object) {
    UWord vtable, function = 0;
    if (!words_read(object, &vtable) || !is_in_file(vtable, False))
        return False;
    for (UInt slot = 0; slot < VTABLE_SLOTS && function == 0; slot++) {
        if (!words_read(vtable + slot * sizeof(Addr), &function))
            return False;
    }
    return is_in_file(function, True);
}

/* A pointer to a second base class: both that and the whole object begin with the address of a vtable. */
static Bool is_base_class(const LiveBlock *block, SizeT offset) {
    return has_vtable(block->start) && has_vtable(block->start + offset);
}

LeakHeuristic heuristic_for(const LiveBlock *block, Addr pointer, HeuristicSet allowed) {
    static Bool (*const explains[N_HEURISTICS])(const LiveBlock *block, SizeT offset) = {
        [HEURISTIC_STD_STRING] = is_std_string,
        [HEURISTIC_LENGTH_64] = is_after_length,
        [HEURISTIC_NEW_ARRAY] = is_new_array,
        [HEURISTIC_MULTIPLE_INHERITANCE] = is_base_class,
    };
    for (LeakHeuristic heuristic = 0; heuristic < N_HEURISTICS; heuristic++) {
        if (leak_set_has(allowed, heuristic) && explains[heuristic](block, pointer - block->start))
            return heuristic;
    }
    return NO_HEURISTIC;
}
