#include "finding/cause.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

#include "base/hash.h"
#include "finding/bad_access.h"
#include "finding/identity.h"
#include "memory/life_event.h"
#include "naming/frame_kind.h"

static VgHashTable *cause_sites, *causes, *fingerprints;

static const Tensor *tensor_of(const Object *object) {
    return object->kind == OBJECT_TENSOR ? tensor_from_tag(object->tag) : NULL;
}

/* In a constant-time test, the bug is not the undefined key but each branch or table look-up that depends on it. */
static Bool leaks_secret(const Use *use, Place place) {
    return place.source != NULL && place.source->object.mark == MARK_LIVE_DATA &&
           (use->kind == FINDING_CONDITION || use->kind == FINDING_VALUE);
}

UWord cause_site_key(const Use *use, Place place) {
    if (kind_is_of_bounds(use->kind))
        return hash_string(hash_add((UWord)use->where, use->kind), use->parameter);
    if (place.source == NULL)
        return hash_add((UWord)use->where, use->kind == FINDING_INVALID_FREE);
    const Object *object = &place.source->object;
    const Tensor *tensor = tensor_of(object);
    UWord key = hash_add(hash_add(object->kind, (UWord)object->born), (UWord)object->label);
    if (place.source->placement.side != SIDE_INSIDE)
        return hash_add(hash_add(key, (UWord)place.source->read), place.source->placement.side);
    if (object->kind == OBJECT_FREED)
        key = hash_add(hash_add(key, (UWord)object->freed), (UWord)place.source->read);
    if (life_event_is_end(object->event))
        key = hash_add(key, object->event->kind);
    if (leaks_secret(use, place))
        key = hash_add(key, (UWord)use->where);
    if (tensor == NULL)
        return hash_add(key, naming_key(place));
    key = hash_add(hash_add(key, (UWord)tensor->in_graph.operation), (UWord)tensor->in_graph.source);
    return hash_add(hash_string(key, tensor->given_name), (UWord)tensor_path(tensor).name);
}

static void print_fingerprint(Fingerprint digits, ULong hash) {
    VG_(sprintf)(digits, "%016llx", hash);
}

/* Reports are merged by fingerprint, so two causes must never share one. Where nothing stable tells them apart, as in
   identical stripped code, the later is known by its lines or addresses, which no other cause can come to have. */
static void set_fingerprints(Fingerprints *out, Identity identity) {
    if (VG_(HT_lookup)(fingerprints, identity.stable) != NULL) {
        identity.stable = hash_word(identity.stable, identity.cause);
        identity.lacks_text = True;
    }
    VgHashNode *taken = VG_(calloc)("report.fingerprint", 1, sizeof *taken);
    taken->key = identity.stable;
    VG_(HT_add_node)(fingerprints, taken);
    print_fingerprint(out->current, identity.stable);
    if (identity.has_text && !identity.lacks_text) {
        print_fingerprint(out->of_text[out->n_of_text++], identity.by_text);
        print_fingerprint(out->of_text[out->n_of_text++], identity.by_siblings_text);
    }
}

Cause *cause_of(Identity identity) {
    if (causes == NULL) {
        causes = VG_(HT_construct)("report.causes");
        fingerprints = VG_(HT_construct)("report.fingerprints");
    }
    Cause *cause = VG_(HT_lookup)(causes, identity.cause);
    if (cause == NULL) {
        cause = VG_(calloc)("report.cause", 1, sizeof *cause);
        cause->key = identity.cause;
        cause->sources = VG_(newXA)(VG_(malloc), "report.sources", VG_(free), sizeof identity.source);
        set_fingerprints(&cause->fingerprints, identity);
        VG_(HT_add_node)(causes, cause);
    }
    return cause;
}

static const HChar *join(const HChar *first, const HChar *second) {
    Buffer *text = buffer_new();
    VG_(xaprintf)(text, "%s%s", first, second);
    return buffer_finish(text);
}

static const HChar *padding_field(const HChar *type) {
    return join(type != NULL ? type : "", "::(padding)");
}

static void take_owner(CauseSite *cause_site, const Object *object, OwnerName owner) {
    print_fingerprint(cause_site->fingerprint_v1, fingerprint_v1_of_origin(object, &owner, NULL));
    cause_site->owner = owner;
    if (owner.padding)
        cause_site->owner.field = padding_field(owner.leaf_type);
}

static void take_names(CauseSite *cause_site, const Name *name) {
    cause_site->padding = name->padding;
    cause_site->certain = name->certain;
    cause_site->field = name->field;
    cause_site->type = name->type;
    cause_site->aggregate = name->aggregate;
    cause_site->variable = name->variable;
    if (cause_site->kind == OBJECT_STACK)
        cause_site->born_frames = name->declaration;
    if (name->padding) {
        cause_site->field = padding_field(name->leaf_type);
        cause_site->member = name->padding_after != NULL ? join("padding after ", name->padding_after) : "padding";
    } else if (name->field != NULL) {
        cause_site->member = path_within_element(name->pattern);
    }
}

/* For a cause that release 0.1.0 could not find, and that none of its fingerprints may therefore match. */
static Identity without_version_1(CauseSite *cause_site, Identity identity) {
    print_fingerprint(cause_site->fingerprint_v1, identity.stable);
    return identity;
}

static Identity describe_tensor(CauseSite *cause_site, const Object *object, const Tensor *tensor) {
    cause_site->tensor_name = string_copy(tensor_name(tensor, &cause_site->certain));
    cause_site->tensor_name_v1 = string_copy(tensor_name_v1(tensor));
    print_fingerprint(cause_site->fingerprint_v1, fingerprint_v1_of_origin(object, NULL, cause_site->tensor_name_v1));
    Identity identity = identity_of_origin(object, NULL, cause_site->tensor_name);
    /* A suppression by name and function would hide the tensors of the helper's other callers too. */
    cause_site->certain &= !identity.is_from_helper;
    return identity;
}

static Identity describe(CauseSite *cause_site, Place place) {
    const Object *object = &place.source->object;
    cause_site->kind = object->kind;
    cause_site->born = object->born;
    cause_site->has_ended = life_event_is_end(object->event);
    cause_site->born_frames = frames_of(object->born);
    cause_site->freed_read = object->kind == OBJECT_FREED ? place.source->read : NULL;
    if (place.source->placement.side != SIDE_INSIDE) {
        cause_site->freed_read = place.source->read;
        return without_version_1(cause_site, identity_of_overrun(place.source));
    }
    if (tensor_of(object) != NULL)
        return describe_tensor(cause_site, object, tensor_of(object));
    Name *name = naming_describe(place);
    take_names(cause_site, name);
    take_owner(cause_site, object, name->owner);
    Identity identity = identity_of_origin(object, name, NULL);
    naming_free(name);
    return identity;
}

static Identity describe_use(CauseSite *cause_site, const Use *use) {
    if (kind_is_of_bounds(use->kind))
        return without_version_1(cause_site, identity_of_bad_access(use));
    print_fingerprint(cause_site->fingerprint_v1, fingerprint_v1_of_use(use->where, use->kind == FINDING_INVALID_FREE));
    return identity_of_use(use);
}

const CauseSite *cause_site_find(UWord key, const Use *use, Place place) {
    if (cause_sites == NULL)
        cause_sites = VG_(HT_construct)("finding.cause_sites");
    CauseSite *cause_site = VG_(HT_lookup)(cause_sites, key);
    if (cause_site == NULL) {
        cause_site = VG_(calloc)("finding.cause_site", 1, sizeof *cause_site);
        cause_site->key = key;
        Identity identity = place.source != NULL ? describe(cause_site, place) : describe_use(cause_site, use);
        cause_site->is_one_use = leaks_secret(use, place);
        if (cause_site->is_one_use)
            identity_add_use(&identity, use);
        cause_site->source = identity.source;
        cause_site->cause = cause_of(identity);
        VG_(HT_add_node)(cause_sites, cause_site);
    }
    return cause_site;
}
