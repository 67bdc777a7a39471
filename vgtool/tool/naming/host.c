#include "naming/host.h"

#include "pub_tool_debuginfo.h"

#include "naming/describer.h"
#include "vgcore/debuginfo.h"

static const HChar *global_at(const Source *source) {
    const HChar *symbol;
    PtrdiffT offset;
    if (!VG_(get_datasym_and_offset)(source->object.born->epoch, source->object.start, &symbol, &offset))
        return NULL;
    return naming_intern(core_demangle(naming_intern(symbol)));
}

void host_add_to_name(Name *name, const Source *source) {
    const Object *host = source->host;
    if (host->kind == OBJECT_UNKNOWN) {
        name->variable = global_at(source);
        return;
    }
    Source whole = {.object = *host};
    Name *around = naming_describe((Place){&whole, 8 * (source->object.start - host->start)});
    ObjectHost found = {around->size_bytes, around->offset_bits / 8, around->type};
    if (around->certain && found.offset_bytes + source->object.size <= found.size_bytes) {
        name->variable = around->variable;
        Bool is_worth_telling =
            found.size_bytes != name->size_bytes && (host->kind != OBJECT_STACK || around->variable != NULL);
        if (is_worth_telling && name->type != NULL && name->size_bytes == source->object.size)
            name->host = found;
        /* A library's object, whose own members mean nothing to users, goes by the member that it is. */
        if (name->type != NULL && name->field == NULL && name->path == NULL && around->field != NULL) {
            name->field = around->field;
            name->leaf_type = name->type;
        }
    }
    naming_free(around);
}
