/* Reads the dicts in which a module keeps its parameters, buffers and children. It first finds a module that holds the
   tensor, then the outermost module around that, and then walks down from there. */
#include "frameworks/torch_paths.h"

#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/intern.h"
#include "frameworks/cpython.h"
#include "frameworks/cpython_dict.h"
#include "frameworks/cpython_objects.h"
#include "frameworks/torch_layout.h"
#include "frameworks/torch_modules.h"
#include "shadow/shadow.h"
#include "tensor/registry.h"
#include "trace/python.h"

/* "fc1" and "fc2" are different parts of a model, but four or more such names are taken for a series of layers. So many
   layers that lack the same tensor are taken for one bug. */
enum { MAX_DEPTH = 32, SHORTEST_SERIES = 4 };

static const HChar *const tensor_dicts[] = {"_parameters", "_buffers"};
enum { N_TENSOR_DICTS = sizeof tensor_dicts / sizeof tensor_dicts[0] };

typedef struct ModelWalk {
    void (*visit)(struct ModelWalk *walk, Addr module, Addr implementation);
    const Tensor *tensor;
    OSet *visited;
    UInt depth;
    struct {
        Addr dict, key;
    } steps[MAX_DEPTH]; /* from the model to the entry that is being visited */

    ModelPath found;
    Addr first_view;                 /* an entry that shares the tensor's memory, with other axes */
    XArray *others;                  /* the paths that are listed, or the tensors that are noted */
    UInt n_alike, n_alike_undefined; /* the entries with the pattern that was found */
} ModelWalk;

static OSet *new_set(void) {
    return VG_(OSetWord_Create)(VG_(malloc), "tensor.pytorch.paths", VG_(free));
}

static Bool holds_tensor(Addr module, Addr start) {
    for (UInt i = 0; i < N_TENSOR_DICTS; i++)
        for (DictCursor item = cpython_dict_open(cpython_attribute(module, tensor_dicts[i])); cpython_dict_next(&item);)
            if (torch_storage_start(torch_implementation_of(item.value)) == start)
                return True;
    return False;
}

static Bool holds_child(Addr module, Addr child) {
    for (DictCursor item = cpython_dict_open(cpython_attribute(module, "_modules")); cpython_dict_next(&item);)
        if (item.value == child)
            return True;
    return False;
}

/* Where several modules hold the same thing, the oldest counts: a slice of a ModuleList is younger than the list. */
static Addr find_model(const Tensor *tensor) {
    const XArray *modules = torch_modules();
    OSet *climbed = new_set();
    Addr outermost = 0;
    for (Word i = 0; modules != NULL && i < VG_(sizeXA)(modules); i++) {
        Addr module = *(Addr *)VG_(indexXA)(modules, i);
        Bool holds = outermost == 0 ? holds_tensor(module, tensor->start) : holds_child(module, outermost);
        if (holds && !VG_(OSetWord_Contains)(climbed, module)) {
            VG_(OSetWord_Insert)(climbed, module);
            outermost = module;
            i = -1;
        }
    }
    VG_(OSetWord_Destroy)(climbed);
    return outermost;
}

static void walk_module(ModelWalk *walk, Addr module) {
    if (walk->depth == MAX_DEPTH || VG_(OSetWord_Contains)(walk->visited, module))
        return;
    VG_(OSetWord_Insert)(walk->visited, module);
    UInt level = walk->depth++;
    for (UInt i = 0; i <= N_TENSOR_DICTS; i++) {
        Addr dict = walk->steps[level].dict =
            cpython_attribute(module, i < N_TENSOR_DICTS ? tensor_dicts[i] : "_modules");
        for (DictCursor item = cpython_dict_open(dict); cpython_dict_next(&item);) {
            walk->steps[level].key = item.key;
            if (i < N_TENSOR_DICTS)
                walk->visit(walk, module, torch_implementation_of(item.value));
            else
                walk_module(walk, item.value);
        }
    }
    walk->depth--;
}

static void walk_model(ModelWalk *walk, Addr model) {
    if (model == 0)
        return;
    walk->visited = new_set();
    walk_module(walk, model);
    VG_(OSetWord_Destroy)(walk->visited);
}

static const HChar *text_of(Addr key) {
    const HChar *text = cpython_text(cpython_layout(), key);
    return text != NULL ? text : "?";
}

static const HChar *finish(Buffer *text) {
    const HChar *interned = intern_string(buffer_string(text));
    buffer_free(text);
    return interned;
}

static const HChar *without_digits(const HChar *name) {
    Buffer *letters = buffer_new();
    for (; *name != '\0'; name++)
        VG_(addBytesToXA)(letters, name, !VG_(isdigit)(*name));
    return finish(letters);
}

/* What the key has in common with the other layers of its series, or the key itself if it is in none. */
static const HChar *series_of(Addr dict, Addr key) {
    const HChar *stem = without_digits(text_of(key));
    UInt count = 0;
    for (DictCursor item = cpython_dict_open(dict); count < SHORTEST_SERIES && cpython_dict_next(&item);)
        count += without_digits(text_of(item.key)) == stem;
    return stem[0] == '\0' || count == SHORTEST_SERIES ? stem : text_of(key);
}

static const HChar *print_path(const ModelWalk *walk) {
    Buffer *path = buffer_new();
    for (UInt i = 0; i < walk->depth; i++)
        VG_(xaprintf)(path, "%s%s", i > 0 ? "." : "", text_of(walk->steps[i].key));
    return finish(path);
}

/* The class tells apart the unlike layers of a Sequential. */
static const HChar *print_pattern(const ModelWalk *walk, Addr module) {
    HChar class_name[CPYTHON_TYPE_NAME_BYTES];
    Buffer *pattern = buffer_new();
    for (UInt i = 0; i < walk->depth; i++)
        VG_(xaprintf)(pattern, "%s.", series_of(walk->steps[i].dict, walk->steps[i].key));
    buffer_add(pattern, cpython_type_name(cpython_type_of(module), class_name));
    return finish(pattern);
}

/* Where several entries are different views of one tensor, as in a flat buffer of weights, none is its name. */
static void consider_entry(ModelWalk *walk, Addr module, Addr implementation) {
    if (walk->found.certain || implementation == walk->first_view ||
        torch_storage_start(implementation) != walk->tensor->start)
        return;
    Bool certain = torch_has_axes_of(implementation, walk->tensor);
    if (certain || walk->first_view == 0) {
        walk->found = (ModelPath){print_path(walk), print_pattern(walk, module), certain};
        walk->first_view = implementation;
    } else {
        walk->found = (ModelPath){0};
    }
}

static void count_if_alike(ModelWalk *walk, Addr module, Addr implementation) {
    if (torch_storage_start(implementation) == 0 || print_pattern(walk, module) != walk->found.pattern)
        return;
    const Tensor *tensor = tensor_at(torch_storage_start(implementation));
    walk->n_alike++;
    walk->n_alike_undefined += tensor != NULL && shadow_defined_prefix(tensor->start, tensor->size) < tensor->size;
}

/* Whether the tensor is unwritten in every layer of its series, or in many. The answer is kept once it is yes, since
   a forward pass may write each layer's tensor after it has read it. */
static Bool is_bug_of_series(ModelWalk *walk, Addr model) {
    static OSet *known;
    known = known != NULL ? known : new_set();
    UWord key =
        hash_add(hash_add(model, (UWord)walk->found.pattern), (UWord)python_user_frame(walk->tensor->born->python));
    if (VG_(OSetWord_Contains)(known, key))
        return True;
    walk->visit = count_if_alike;
    walk_model(walk, model);
    if (walk->n_alike_undefined < VG_MIN(walk->n_alike, SHORTEST_SERIES))
        return False;
    VG_(OSetWord_Insert)(known, key);
    return True;
}

static ModelPath find_path(const Tensor *tensor) {
    ModelWalk walk = {.visit = consider_entry, .tensor = tensor};
    Addr model = find_model(tensor);
    walk_model(&walk, model);
    if (walk.found.name != NULL && !is_bug_of_series(&walk, model))
        walk.found.pattern = walk.found.name;
    return walk.found;
}

/* One step of training spreads undefined values to every weight. Those weights were written, and are not to blame. */
static Bool has_unwritten_elements(const Tensor *tensor) {
    SizeT offset = shadow_defined_prefix(tensor->start, tensor->size);
    Addr first = tensor->start + offset;
    return offset < tensor->size && !(*shadow_flags(first) >> first % SHADOW_SLOT_BYTES & 1);
}

static void list_if_unwritten(ModelWalk *walk, Addr module __attribute__((unused)), Addr implementation) {
    const Tensor *other = tensor_at(torch_storage_start(implementation));
    if (other == NULL || other == walk->tensor || !torch_has_axes_of(implementation, other) ||
        !has_unwritten_elements(other))
        return;
    const HChar *path = print_path(walk);
    VG_(addToXA)(walk->others, &path);
}

static void list_unwritten(const Tensor *tensor, XArray *paths) {
    walk_model(&(ModelWalk){.visit = list_if_unwritten, .tensor = tensor, .others = paths}, find_model(tensor));
}

static void note_path_if_unwritten(ModelWalk *walk, Addr module, Addr implementation) {
    Tensor *tensor = tensor_at(torch_storage_start(implementation));
    if (tensor == NULL || tensor->path_in_state_dict.name != NULL || !torch_has_axes_of(implementation, tensor) ||
        !has_unwritten_elements(tensor))
        return;
    tensor->path_in_state_dict = (ModelPath){print_path(walk), print_pattern(walk, module), True};
    VG_(addToXA)(walk->others, &tensor);
}

static ModelPath *noted_path(const XArray *tensors, Word index) {
    return &(*(Tensor **)VG_(indexXA)(tensors, index))->path_in_state_dict;
}

/* One walk serves all of the entries, since a correct program may take the state dict of a model that is still empty.
 */
void torch_paths_note_view(const Tensor *tensor, const HookCall *call) {
    const PythonStack *stack = trace_at(call->tid, &call->entry)->python;
    if (stack == NULL || !string_equals(python_frame(stack)->function, "_save_to_state_dict") ||
        tensor->path_in_state_dict.name != NULL || !has_unwritten_elements(tensor))
        return;
    XArray *noted = VG_(newXA)(VG_(malloc), "tensor.pytorch.paths", VG_(free), sizeof(Tensor *));
    walk_model(&(ModelWalk){.visit = note_path_if_unwritten, .others = noted}, find_model(tensor));
    for (Word i = 0; i < VG_(sizeXA)(noted); i++) {
        ModelPath *path = noted_path(noted, i);
        UInt n_alike = 0;
        for (Word other = 0; other < VG_(sizeXA)(noted) && n_alike < SHORTEST_SERIES; other++)
            n_alike += noted_path(noted, other)->pattern == path->pattern;
        if (n_alike < SHORTEST_SERIES)
            path->pattern = path->name;
    }
    VG_(deleteXA)(noted);
}

const ModelReader torch_model_reader = {find_path, list_unwritten};
