/* What reports call a tensor. */
#include "tensor/registry.h"

#include "naming/python_statement.h"

static Bool can_be_in_model(const Tensor *tensor) {
    return tensor->models != NULL && !tensor->is_scratch && tensor_at(tensor->start) == tensor;
}

/* A tensor that has left its model keeps the path that it had there. One that has stayed in its place keeps its
   pattern, which was decided before its undefined values could spread to other layers. */
static void update_path(Tensor *tensor) {
    ModelPath path = can_be_in_model(tensor) ? tensor->models->find_path(tensor) : (ModelPath){0};
    if (path.name != NULL && path.name != tensor->path.name)
        tensor->path = path;
}

/* By the time of the report the model may be gone, or may hold a converted copy. So look at the first read too. */
static void on_first_unwritten_read(Tag *tag) {
    tag->on_unwritten_read = NULL;
    if (!((Tensor *)tag)->path_is_final)
        update_path((Tensor *)tag);
}

void tensor_set_model_reader(Tensor *tensor, const ModelReader *models) {
    tensor->models = models;
    tensor->tag.on_unwritten_read = on_first_unwritten_read;
}

ModelPath tensor_path(const Tensor *tensor) {
    if (!tensor->path_is_final) {
        Tensor *cached = (Tensor *)tensor;
        update_path(cached);
        if (cached->path.name == NULL)
            cached->path = cached->path_in_state_dict;
        cached->path_is_final = True;
    }
    return tensor->path;
}

void tensor_list_unwritten_in_model(const Tensor *tensor, XArray *paths) {
    if (tensor_path(tensor).name != NULL && can_be_in_model(tensor))
        tensor->models->list_unwritten(tensor, paths);
}

static const PythonStack *assignment_of(const Tensor *tensor) {
    return (tensor->assigned != NULL ? tensor->assigned : tensor->born)->python;
}

const HChar *tensor_name(const Tensor *tensor, Bool *certain) {
    *certain = True;
    const HChar *exported = python_assignment_target(tensor->in_graph.finished, certain);
    if (exported != NULL)
        return exported;
    *certain = True;
    if (tensor->given_name != NULL)
        return tensor->given_name;
    ModelPath path = tensor_path(tensor);
    if (path.name == NULL)
        return tensor->is_scratch ? NULL : python_assignment_target(assignment_of(tensor), certain);
    *certain = path.certain;
    return path.name;
}

const HChar *tensor_name_v1(const Tensor *tensor) {
    return tensor->given_name != NULL ? tensor->given_name : python_assignment_target_v1(assignment_of(tensor));
}
