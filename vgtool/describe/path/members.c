#include "path/members.h"

/* Larger arrays of structs are judged by their first elements. */
enum { MOST_SCALARS = 1 << 14, MOST_ROWS = 1 << 16 };

typedef struct {
    const Question *question;
    BitCounts bits;
    uint64_t in_torn_scalars; /* written bits of scalars that are only partly written */
    bool may_be_unset;
    int budget;
} BitTally;

/* Counts the bits that hold values, which leaves out padding. */
static void tally(BitTally *sum, Extent extent, int depth) {
    const Type *type = extent.type;
    const Type *element = type_innermost(type);
    if (depth > DEEPEST_NESTING || sum->budget-- <= 0)
        return;
    if (type->kind == TYPE_STRUCT && layout_of(type)->stored == NULL) {
        FOR_EACH(field, layout_of(type)->fields) {
            tally(sum, field_extent(extent, field), depth + 1);
        }
    } else if (type->kind == TYPE_ARRAY && element->size != 0 &&
               (element->kind == TYPE_STRUCT || type_value_bits(element) != 8 * element->size)) {
        for (uint64_t bit = 0; bit < extent.length_bits && sum->budget > 0; bit += 8 * element->size)
            tally(sum, (Extent){element, extent.start_bit + bit, 8 * element->size}, depth + 1);
    } else {
        uint64_t length =
            type->kind == TYPE_SCALAR ? MIN(extent.length_bits, type_value_bits(type)) : extent.length_bits;
        BitCounts bits = question_count_bits(sum->question, extent.start_bit, length);
        sum->bits.written += bits.written;
        sum->bits.unwritten += bits.unwritten;
        if (bits.unwritten != 0 && type->kind != TYPE_ARRAY && !type_is_class(type))
            sum->in_torn_scalars += bits.written;
        /* A union's members differ in size, and a text ends before its array does. */
        sum->may_be_unset |= type_is_class(element) || (type->kind == TYPE_ARRAY && type_is_raw(type));
    }
}

WrittenMembers members_written(Extent object, const Question *question) {
    BitTally sum = {question, .budget = MOST_SCALARS};
    tally(&sum, object, 0);
    uint64_t all = question_count_bits(question, object.start_bit, object.length_bits).written;
    return (WrittenMembers){sum.bits, sum.in_torn_scalars, all - MIN(all, sum.bits.written)};
}

bool members_confirm(Extent object, const Question *question) {
    WrittenMembers written = members_written(object, question);
    return written.values.written != 0 && written.torn_bits == 0;
}

bool members_explain_writes(Extent member, uint64_t length_bits, const Question *question) {
    BitTally sum = {question, .budget = MOST_SCALARS};
    tally(&sum, member, 0);
    uint64_t written = question_count_bits(question, member.start_bit, length_bits).written;
    return written != 0 && sum.bits.written == written && sum.in_torn_scalars == 0;
}

typedef struct {
    const Question *question;
    int64_t start_bit;
    LIST(MemberRow) rows;
    uint64_t end_bit; /* of the rows so far */
} MemberListing;

static void add_row(MemberListing *listing, const char *path, Extent extent) {
    const Question *question = listing->question;
    BitTally sum = {question, .budget = MOST_SCALARS};
    if (path != NULL)
        tally(&sum, extent, 0);
    else
        sum.bits = question_count_bits(question, extent.start_bit, extent.length_bits);
    BitCounts all = question_count_bits(question, extent.start_bit, extent.length_bits);
    MemberFacts facts = {
        .start_bit = extent.start_bit - listing->start_bit,
        .length_bits = extent.length_bits,
        .seen = all.written + all.unwritten == extent.length_bits,
        .any_written = sum.bits.written != 0,
        .any_unwritten = sum.bits.unwritten != 0,
        .covers_bit = extent_covers(extent, (int64_t)question->facts.bit),
        .may_be_unset = sum.may_be_unset,
    };
    LIST_ADD(listing->rows, (MemberRow){facts, path, path != NULL ? type_name(extent.type) : NULL});
    listing->end_bit = MAX(listing->end_bit, facts.start_bit + facts.length_bits);
}

static void add_hole_before(MemberListing *listing, int64_t bit) {
    int64_t start = listing->start_bit + (int64_t)listing->end_bit;
    if (start < bit)
        add_row(listing, NULL, (Extent){NULL, start, bit - start});
}

/* An anonymous union goes by its members. */
static const char *union_title(const Type *type) {
    const char *title = NULL;
    FOR_EACH(field, layout_of(type)->fields) {
        if (field->name != NULL)
            title = title == NULL ? field->name : format("%s|%s", title, field->name);
    }
    return title ?: "(unnamed union)";
}

static bool shows_members(const Type *type) {
    return type->kind == TYPE_STRUCT &&
           (!type_is_library(type) || starts_with(dwarf_diename((Dwarf_Die *)&type->die), "pair<"));
}

static void add_members(MemberListing *listing, const char *prefix, Extent class, int depth) {
    FOR_EACH(field, layout_of(class.type)->fields) {
        Extent extent = field_extent(class, field);
        const char *name = field->name;
        if (field->is_internal)
            name = starts_with(name, "_vptr") ? "(vtable pointer)" : format("(%s)", type_name(field->owner));
        else if (name == NULL)
            name = field->type->kind == TYPE_UNION ? union_title(field->type) : "";
        const char *path = path_join(prefix, false, name);
        if (listing->rows.count >= MOST_ROWS)
            return;
        if (shows_members(field->type) && !field->is_internal && depth < DEEPEST_NESTING) {
            add_members(listing, path, extent, depth + 1);
        } else if (extent.length_bits != 0) {
            add_hole_before(listing, extent.start_bit);
            add_row(listing, path, extent);
        }
    }
}

MemberRows members_list(Extent aggregate, const Question *question) {
    MemberListing listing = {question, aggregate.start_bit, .end_bit = 0};
    if (aggregate.type->kind == TYPE_UNION)
        add_row(&listing, union_title(aggregate.type), aggregate);
    else
        add_members(&listing, "", aggregate, 0);
    add_hole_before(&listing, aggregate.start_bit + aggregate.length_bits);

    size_t covering = 0;
    while (covering < listing.rows.count && !listing.rows.items[covering].facts.covers_bit)
        covering++;
    size_t count = MIN(listing.rows.count, PROTOCOL_MAX_MEMBERS);
    size_t first = MIN(covering - MIN(covering, count / 2), listing.rows.count - count);
    MemberRows rows = {count, scratch(count * sizeof(MemberRow)), count < listing.rows.count};
    for (size_t i = 0; i < count; i++)
        rows.rows[i] = listing.rows.items[first + i];
    free(listing.rows.items);
    return rows;
}
