#include "report/culprit.h"

#include "origin/hash.h"
#include "pub_tool_hashtable.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "report/frames.h"
#include "report/identity.h"

static VgHashTable *culprits, *causes, *fingerprints;

static const Tensor *tensor_of(const Object *object) {
    return object->kind == OBJECT_TENSOR ? tensor_from_tag(object->tag) : NULL;
}

UWord culprit_key(const Use *use, Place place) {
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

static void take_names(Culprit *culprit, const Name *name) {
    culprit->padding = name->padding;
    culprit->certain = name->certain;
    culprit->field = name->field;
    culprit->type = name->type;
    culprit->aggregate = name->aggregate;
    culprit->variable = name->variable;
    if (culprit->kind == OBJECT_STACK)
        culprit->born_frames = name->declaration;
    if (name->padding) {
        culprit->field = join(name->leaf_type != NULL ? name->leaf_type : "", "::(padding)");
        culprit->member = name->padding_after != NULL ? join("padding after ", name->padding_after) : "padding";
    } else if (name->field != NULL) {
        culprit->member = path_within_element(name->pattern);
    }
}

static Identity describe(Culprit *culprit, Place place) {
    const Object *object = &place.source->object;
    culprit->kind = object->kind;
    culprit->born = object->born;
    culprit->born_frames = frames_of(object->born);
    culprit->freed_read = object->kind == OBJECT_FREED ? place.source->read : NULL;
    if (tensor_of(object) != NULL) {
        culprit->certain = True;
        culprit->tensor_name = string_copy(tensor_name(tensor_of(object), &culprit->certain));
        return identity_of_origin(object, NULL, culprit->tensor_name);
    }
    Name *name = naming_describe(place);
    take_names(culprit, name);
    Identity identity = identity_of_origin(object, name, NULL);
    naming_free(name);
    return identity;
}

const Culprit *culprit_find(UWord key, const Use *use, Place place) {
    if (culprits == NULL) {
        culprits = VG_(HT_construct)("report.culprits");
        causes = VG_(HT_construct)("report.causes");
        fingerprints = VG_(HT_construct)("report.fingerprints");
    }
    Culprit *culprit = VG_(HT_lookup)(culprits, key);
    if (culprit == NULL) {
        culprit = VG_(calloc)("report.culprit", 1, sizeof *culprit);
        culprit->key = key;
        culprit->cause = find_cause(place.source != NULL ? describe(culprit, place) : identity_of_use(use));
        VG_(HT_add_node)(culprits, culprit);
    }
    return culprit;
}
