#include "finding/cause.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

#include "base/hash.h"
#include "finding/identity.h"
#include "naming/frame_kind.h"

static VgHashTable *cause_sites, *causes, *fingerprints;

static const Tensor *tensor_of(const Object *object) {
    return object->kind == OBJECT_TENSOR ? tensor_from_tag(object->tag) : NULL;
}

UWord cause_site_key(const Use *use, Place place) {
    if (place.source == NULL)
        return hash_add((UWord)use->where, use->kind == FINDING_INVALID_FREE);
    const Object *object = &place.source->object;
    const Tensor *tensor = tensor_of(object);
    UWord key = hash_add(hash_add(object->kind, (UWord)object->born), (UWord)object->label);
    if (object->kind == OBJECT_FREED)
        key = hash_add(hash_add(key, (UWord)object->freed), (UWord)place.source->read);
    return tensor != NULL ? hash_string(key, tensor->given_name) : hash_add(key, naming_key(place));
}

/* Causes that only their lines tell apart, such as two unnamed blocks of one function, are numbered as they appear. */
static void set_fingerprint(Cause *cause, ULong stable) {
    while (VG_(HT_lookup)(fingerprints, stable) != NULL)
        stable = hash_word(stable, 1);
    VgHashNode *taken = VG_(calloc)("report.fingerprint", 1, sizeof *taken);
    taken->key = stable;
    VG_(HT_add_node)(fingerprints, taken);
    VG_(sprintf)(cause->fingerprint, "%016llx", stable);
}

static Cause *find_cause(Identity identity) {
    Cause *cause = VG_(HT_lookup)(causes, identity.cause);
    if (cause == NULL) {
        cause = VG_(calloc)("report.cause", 1, sizeof *cause);
        cause->key = identity.cause;
        cause->source = identity.source;
        set_fingerprint(cause, identity.stable);
        VG_(HT_add_node)(causes, cause);
    }
    return cause;
}

static const HChar *join(const HChar *first, const HChar *second) {
    Buffer *text = buffer_new();
    VG_(xaprintf)(text, "%s%s", first, second);
    return buffer_finish(text);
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
        cause_site->field = join(name->leaf_type != NULL ? name->leaf_type : "", "::(padding)");
        cause_site->member = name->padding_after != NULL ? join("padding after ", name->padding_after) : "padding";
    } else if (name->field != NULL) {
        cause_site->member = path_within_element(name->pattern);
    }
}

static Identity describe(CauseSite *cause_site, Place place) {
    const Object *object = &place.source->object;
    cause_site->kind = object->kind;
    cause_site->born = object->born;
    cause_site->born_frames = frames_of(object->born);
    cause_site->freed_read = object->kind == OBJECT_FREED ? place.source->read : NULL;
    if (tensor_of(object) != NULL) {
        cause_site->certain = True;
        cause_site->tensor_name = string_copy(tensor_name(tensor_of(object), &cause_site->certain));
        return identity_of_origin(object, NULL, cause_site->tensor_name);
    }
    Name *name = naming_describe(place);
    take_names(cause_site, name);
    Identity identity = identity_of_origin(object, name, NULL);
    naming_free(name);
    return identity;
}

const CauseSite *cause_site_find(UWord key, const Use *use, Place place) {
    if (cause_sites == NULL) {
        cause_sites = VG_(HT_construct)("report.culprits");
        causes = VG_(HT_construct)("report.causes");
        fingerprints = VG_(HT_construct)("report.fingerprints");
    }
    CauseSite *cause_site = VG_(HT_lookup)(cause_sites, key);
    if (cause_site == NULL) {
        cause_site = VG_(calloc)("report.culprit", 1, sizeof *cause_site);
        cause_site->key = key;
        cause_site->cause = find_cause(place.source != NULL ? describe(cause_site, place) : identity_of_use(use));
        VG_(HT_add_node)(cause_sites, cause_site);
    }
    return cause_site;
}
