#include "finding/bad_access.h"

#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

#include "base/intern.h"
#include "finding/counts.h"
#include "finding/outside.h"
#include "memory/bounds.h"
#include "memory/ended_tensors.h"
#include "memory/neighbour.h"
#include "naming/frame_kind.h"
#include "naming/frames.h"

/* The cause is the place in the code. Blaming the block instead would make one finding for each that an overrun hits.
 */
static void report(const Use *use, const Occurrence *seen) {
    SuppressionMatch *match = suppression_cache_for_use(use);
    if (match->suppression == NULL)
        match = suppression_cache_for_origin(match, use, ORIGIN_UNKNOWN);
    if (counts_add_repeat(match))
        return;
    counts_report(match->cause_site, use, seen);
    finding_sink->after_use(seen->tid);
}

static void find_block(const Occurrence *seen, Addr a, Neighbour *near) {
    neighbour_or_owner(seen->tid, a, seen->base != 0 ? seen->base : seen->address, near);
}

void report_bad_access(const Use *use, Occurrence seen) {
    seen.origin = ORIGIN_UNKNOWN;
    Use with_block = *use;
    if (use->value_size != 0) {
        Neighbour near;
        find_block(&seen, seen.address + seen.offset, &near);
        with_block.block_born = near.object.kind != OBJECT_UNKNOWN ? near.object.born : NULL;
    }
    report(&with_block, &seen);
}

void report_mismatched_free(ThreadId tid, Addr block, const HChar *allocator, const HChar *releaser) {
    HChar pair[32];
    VG_(snprintf)(pair, sizeof pair, "%s/%s", allocator, releaser);
    report_bad_access(&(Use){FINDING_MISMATCHED_FREE, trace_of_thread(tid), .parameter = intern_string(pair)},
                      (Occurrence){.tid = tid, .address = block});
}

void report_overlap(ThreadId tid, Addr to, Addr from, SizeT size) {
    report_bad_access(&(Use){FINDING_OVERLAP, .where = trace_of_thread(tid)},
                      (Occurrence){.tid = tid, .address = to, .copied_from = from, .size = size});
}

static Bool is_in_preload(const Trace *trace) {
    return trace != NULL && frame_is_replacement(trace->epoch, trace->ips[0]);
}

Bool report_if_string_overruns(ThreadId tid, const Trace *where, const Shadow *value, UInt size) {
    UInt byte = 0;
    while (byte + 1 < size && value->undefined.u8[byte] == 0)
        byte++;
    Origin origin = origin_of_bit(value->origin[byte / 4], 8 * (byte % 4));
    ULong bit;
    const Source *source = origin_source(origin, &bit);
    if (source == NULL || (source->placement.side == SIDE_INSIDE && source->object.mark != MARK_NO_ACCESS) ||
        !is_in_preload(where) || !is_in_preload(source->read))
        return False;
    report(&(Use){FINDING_INVALID_READ, .where = where}, &(Occurrence){.tid = tid, .origin = origin, .size = 1});
    return True;
}

static void locate(Finding *finding, const Source *source, Long offset) {
    finding->object = source->object;
    finding->born = frames_of(source->object.born);
    if (source->placement.side != SIDE_INSIDE)
        outside_name_place(finding, source, offset);
    else if (finding->use.kind == FINDING_MISMATCHED_FREE)
        outside_name_whole(finding, source, offset);
    else
        outside_name_inside(finding, source, offset);
}

void finding_locate_source(Finding *finding) {
    locate(finding, finding->provenance.source, origin_byte_in_object(finding->seen.origin));
}

/* Naming needs the allocation's stack, so --keep-stacktraces decides only what is shown. */
static void hide_stacks(Finding *finding) {
    Object *object = &finding->object;
    if (object->kind != OBJECT_HEAP && object->kind != OBJECT_FREED)
        return;
    if (!(object->kind == OBJECT_FREED ? bounds_options.shows_allocation_stack_after_free
                                       : bounds_options.shows_allocation_stack)) {
        object->born = NULL;
        finding->born = NO_FRAMES;
    }
    if (!bounds_options.shows_free_stack)
        object->freed = NULL;
}

static void locate_in_global(Finding *finding, Addr a) {
    Symbol global;
    if (!core_global_at(a, &global))
        return;
    /* GCC numbers a function's static variables, as in "line.0". */
    HChar *name = string_copy(core_demangle(global.name));
    name[VG_(strcspn)(name, ".@")] = '\0';
    finding->object = (Object){OBJECT_GLOBAL, global.start, .size = global.size};
    finding->size_bytes = global.size;
    finding->offset_bits = 8 * (a - global.start);
    finding->name = naming_plain(global.size, finding->offset_bits);
    finding->name->variable = intern_string(name);
    VG_(free)(name);
}

static void locate_address(Finding *finding, Addr a) {
    Neighbour near;
    find_block(&finding->seen, a, &near);
    if (near.object.kind == OBJECT_UNKNOWN) {
        locate_in_global(finding, a);
        return;
    }
    if (near.object.kind == OBJECT_FREED)
        ended_tensors_find(a, &near.object);
    /* One instruction's operand is evidence of the type, as the first read of undefined data is. */
    const Trace *access = finding->use.value_size != 0 ? finding->use.where : NULL;
    Source source = {.object = near.object, .read = access, .placement = near.placement};
    if (access != NULL && near.placement.side == SIDE_INSIDE)
        source.sample = (ByteSample){.access_start = (Long)(finding->seen.address - near.object.start),
                                     .access_size = finding->seen.size};
    locate(finding, &source, (Long)(a - near.object.start));
}

void finding_locate_access(Finding *finding) {
    const Occurrence *seen = &finding->seen;
    if (origin_explain(seen->origin, &finding->provenance))
        finding_locate_source(finding);
    else if (finding->use.kind == FINDING_OVERLAP)
        locate_address(finding, VG_MAX(seen->address, seen->copied_from));
    else
        locate_address(finding, seen->address + seen->offset);
    hide_stacks(finding);
}
