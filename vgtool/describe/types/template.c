#include "types/template.h"

static void add_arguments(TypeArguments *arguments, ElfModule *module, Dwarf_Die *parent, bool is_pack) {
    FOR_EACH_CHILD(child, parent) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_template_type_parameter && arguments->count < MOST_TYPE_ARGUMENTS)
            arguments->items[arguments->count++] = type_of(module, &child);
        else if (tag == DW_TAG_GNU_template_parameter_pack && !is_pack)
            add_arguments(arguments, module, &child, true);
    }
}

TypeArguments template_arguments(const Type *class) {
    TypeArguments arguments = {.count = 0};
    if (type_is_class(class))
        add_arguments(&arguments, class->module, (Dwarf_Die *)&class->die, false);
    return arguments;
}

TypeArguments template_arguments_around(const Type *class) {
    TypeArguments arguments = template_arguments(class);
    Dwarf_Die inner = class->die;
    Dwarf_Die outer;
    for (; type_is_class(class) && arguments.count == 0 && die_parent(&inner, &outer) && die_is_class(&outer);
         inner = outer)
        arguments = template_arguments(type_from(class->module, &outer));
    return arguments;
}

bool template_has_argument(const Type *class, const Type *argument) {
    TypeArguments arguments = template_arguments(class);
    FOR_EACH(candidate, arguments) {
        if (type_same(*candidate, argument))
            return true;
    }
    return false;
}
