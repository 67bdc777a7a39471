/* PCMPESTRI, PCMPESTRM, PCMPISTRI and PCMPISTRM, worked out in a logic of yes, no and maybe, so that garbage past the
   end of a string, or past the element that decides, does not count. A set of elements is a Partial with a bit for
   each. */
#include "rules/amd64/helpers.h"

#include "shadow/thread.h"

/* The helper's arguments. The haystack is the instruction's source, and the needle its other operand. */
enum { CONTROL = 1, HAYSTACK_OFFSET, NEEDLE_OFFSET, HAYSTACK_LENGTH, NEEDLE_LENGTH };

/* Bits of the control: the immediate operand, with the opcode above it. */
enum {
    WIDE = 0x1,
    IS_SIGNED = 0x2,
    MODE_SHIFT = 2,
    NEGATE = 0x10,
    ONLY_VALID = 0x20,
    FROM_TOP_OR_EXPAND = 0x40,
    GIVES_INDEX = 0x100,
    IMPLICIT_LENGTH = 0x200,
};

typedef enum { EQUAL_ANY, RANGES, EQUAL_EACH, EQUAL_ORDERED } Mode;

enum { VECTOR_BYTES = 16, INDEX_SHIFT = 16 };

typedef struct {
    Partial element[VECTOR_BYTES]; /* biased if signed */
    Partial valid;
} String;

static Partial both(Partial a, Partial b) {
    return word_of(a.min & b.min, (word_max(a) & word_max(b)) ^ (a.min & b.min));
}

static Partial any_of(Partial a, Partial b) {
    return word_of(a.min | b.min, (word_max(a) | word_max(b)) ^ (a.min | b.min));
}

static Partial negated(Partial truth) {
    return word_flipped(truth, 1);
}

static Partial are_equal(Partial a, Partial b) {
    return word_of(!(a.undefined | b.undefined) && a.min == b.min, word_equal(a, b).undefined & 1);
}

static Partial is_at_most(Partial a, Partial b) {
    return word_of(a.min <= b.min, word_less(a, b, True).undefined & 1);
}

static Partial is_valid(const String *string, UInt i) {
    return word_field(string->valid, i, 1);
}

/* Also adds to `choice` an undefined length, or else the first undefined element that may belong to the string. */
static void read_string(const Step *step, UInt offset_operand, UInt length_operand, String *string,
                        OriginChoice *choice) {
    UInt control = step->value[CONTROL]->u32[0];
    UInt width = control & WIDE ? 16 : 8;
    UInt count = 8 * VECTOR_BYTES / width;
    UInt offset = step->value[offset_operand]->u32[0];
    Partial length = word_masked(operand_word(step, length_operand), SLOT_FULL);
    Shadow shadow;
    Bits value;
    registers_read(thread_running->tid, offset, VECTOR_BYTES, &shadow);
    __builtin_memcpy(&value, thread_running->guest + offset, VECTOR_BYTES);
    origin_choice_add_bits(choice, step->in[length_operand], 0, length.undefined);

    Partial goes_on = {1, 0};
    string->valid = (Partial){0, 0};
    for (UInt i = 0; i < count; i++) {
        Partial element = word_of(bits_lane(&value, width, i), bits_lane(&shadow.undefined, width, i));
        if (control & IMPLICIT_LENGTH)
            goes_on = both(goes_on, negated(are_equal(element, (Partial){0, 0})));
        else
            goes_on = word_of(i < __builtin_labs((Int)length.min), length.undefined != 0);
        string->valid.min |= goes_on.min << i;
        string->valid.undefined |= goes_on.undefined << i;
        string->element[i] = control & IS_SIGNED ? word_biased(element, width) : element;
        if (word_max(goes_on) && !choice->reach)
            origin_choice_add_bits(choice, &shadow, i * width, element.undefined);
    }
}

/* Whether the haystack matches at element i. */
static Partial matches(Mode mode, const String *needle, const String *haystack, UInt count, UInt i) {
    Partial element = haystack->element[i];
    Partial found = {mode == EQUAL_ORDERED, 0};
    if (mode == EQUAL_EACH) {
        Partial same = both(both(is_valid(needle, i), is_valid(haystack, i)), are_equal(needle->element[i], element));
        return any_of(same, negated(any_of(is_valid(needle, i), is_valid(haystack, i))));
    }
    if (mode == EQUAL_ORDERED) {
        for (UInt j = 0; i + j < count; j++) {
            Partial same = both(is_valid(haystack, i + j), are_equal(needle->element[j], haystack->element[i + j]));
            found = both(found, any_of(negated(is_valid(needle, j)), same));
        }
        return found;
    }
    for (UInt j = 0; mode == EQUAL_ANY && j < count; j++)
        found = any_of(found, both(is_valid(needle, j), are_equal(needle->element[j], element)));
    for (UInt j = 0; mode == RANGES && j < count; j += 2) {
        Partial inside = both(is_at_most(needle->element[j], element), is_at_most(element, needle->element[j + 1]));
        found = any_of(found, both(is_valid(needle, j + 1), inside));
    }
    return both(found, is_valid(haystack, i));
}

static Partial match_all(UInt control, const String *needle, const String *haystack, UInt count) {
    Partial all = {0, 0};
    for (UInt i = 0; i < count; i++) {
        Partial match = matches(control >> MODE_SHIFT & 3, needle, haystack, count, i);
        Partial flip = !(control & NEGATE)    ? (Partial){0, 0}
                       : control & ONLY_VALID ? is_valid(haystack, i)
                                              : (Partial){1, 0};
        match = word_of(match.min ^ flip.min, match.undefined | flip.undefined);
        all.min |= match.min << i;
        all.undefined |= match.undefined << i;
    }
    return all;
}

static void write_mask(UInt control, UInt count, ULong undefined, Origin origin) {
    Shadow mask;
    shadow_fill(&mask, 8 * VECTOR_BYTES, origin);
    shadow_set_words(&mask, control & FROM_TOP_OR_EXPAND ? 0 : undefined, 0);
    for (UInt byte = 0; control & FROM_TOP_OR_EXPAND && byte < VECTOR_BYTES; byte++)
        mask.undefined.u8[byte] = undefined >> (byte * count / VECTOR_BYTES) & 1 ? 0xFF : 0;
    registers_write(thread_running->tid, ARCH_OFFSET(YMM0), VECTOR_BYTES, &mask);
}

/* The helper returns the flags, with the index above them. */
void rule_compare_strings(const Step *step) {
    UInt control = step->value[CONTROL]->u32[0];
    UInt count = control & WIDE ? 8 : 16;
    String haystack, needle;
    OriginChoice choice = {0};
    read_string(step, HAYSTACK_OFFSET, HAYSTACK_LENGTH, &haystack, &choice);
    read_string(step, NEEDLE_OFFSET, NEEDLE_LENGTH, &needle, &choice);
    if (!choice.reach) {
        rule_dirty_defined(step);
        return;
    }
    Partial found = match_all(control, &needle, &haystack, count);
    ULong undefined = (found.undefined && !found.min ? FLAG_C : 0) | (found.undefined & 1 ? FLAG_O : 0) |
                      (is_valid(&haystack, count - 1).undefined ? FLAG_Z : 0) |
                      (is_valid(&needle, count - 1).undefined ? FLAG_S : 0);
    if (!(control & GIVES_INDEX))
        write_mask(control, count, found.undefined, choice.origin);
    else if (found.undefined & ~(control & FROM_TOP_OR_EXPAND ? smear_down(found.min) : smear_up(found.min)))
        undefined |= (ULong)(found.min ? count - 1 : 2 * count - 1) << INDEX_SHIFT;
    shadow_set_scalar(step->out, undefined, choice.origin);
}
