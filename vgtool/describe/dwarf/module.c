#include "dwarf/module.h"

#include <dwarf.h>
#include <gelf.h>

#include "naming/library.h"

static LIST(ElfModule *) modules;
static char *debug_folders = ":.debug:/usr/lib/debug";

void module_set_extra_folder(const char *folder) {
    debug_folders = (char *)lasting_string(format("%s:%s:%s/usr/lib/debug", debug_folders, folder, folder));
}

void module_add(const char *path, ModuleFacts facts) {
    ElfModule *module = lasting(sizeof *module);
    *module = (ElfModule){.path = lasting_string(path != NULL ? path : ""), .facts = facts};
    LIST_ADD(modules, module);
}

ElfModule *module_numbered(uint64_t number) {
    return number - 1 < modules.count ? modules.items[number - 1] : NULL;
}

bool module_is_runtime(const ElfModule *module) {
    const char *slash = strrchr(module->path, '/');
    return slash != NULL && starts_with_one_of(slash + 1, WORDS(LANGUAGE_FILES));
}

static bool has_same_text(Elf *elf, ModuleFacts facts) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) != NULL;)
        if (gelf_getshdr(section, &header) && header.sh_addr == facts.text_start && header.sh_size == facts.text_size)
            return true;
    return false;
}

/* libdw asks a debuginfod server only if the environment names one, and the tool passes an empty environment. */
static bool open_module(ElfModule *module) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address,
                                             .debuginfo_path = &debug_folders};
    if (module == NULL || module->opened)
        return module != NULL && module->elf != NULL;
    module->opened = true;
    Dwfl *session = dwfl_begin(&callbacks);
    module->dwfl = dwfl_report_elf(session, module->path, module->path, -1, 0, true);
    dwfl_report_end(session, NULL, NULL);
    Dwarf_Addr bias;
    Elf *elf = module->dwfl != NULL ? dwfl_module_getelf(module->dwfl, &bias) : NULL;
    if (elf != NULL && has_same_text(elf, module->facts))
        module->elf = elf;
    return module->elf != NULL;
}

Dwarf *module_dwarf(ElfModule *module) {
    Dwarf_Addr bias;
    if (!open_module(module))
        return NULL;
    if (module->dwarf == NULL)
        module->dwarf = dwfl_module_getdwarf(module->dwfl, &bias);
    return module->dwarf;
}

const uint8_t *module_bytes(Code code, size_t *size) {
    if (!open_module(code.module))
        return NULL;
    size_t file_size = 0;
    const uint8_t *file = (const uint8_t *)elf_rawfile(code.module->elf, &file_size);
    GElf_Phdr segment;
    for (int i = 0; file != NULL && gelf_getphdr(code.module->elf, i, &segment) != NULL; i++) {
        uint64_t offset = code.address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && offset < segment.p_filesz && segment.p_offset <= file_size &&
            segment.p_filesz <= file_size - segment.p_offset) {
            *size = segment.p_filesz - offset;
            return file + segment.p_offset + offset;
        }
    }
    return NULL;
}

static int compare_symbols(const void *a, const void *b) {
    const ElfSymbol *left = a;
    const ElfSymbol *right = b;
    return (left->start > right->start) - (left->start < right->start);
}

static int compare_with_symbol(const void *address, const void *item) {
    const ElfSymbol *symbol = item;
    return *(const uint64_t *)address < symbol->start ? -1 : *(const uint64_t *)address - symbol->start >= symbol->size;
}

/* libdw's own look-up goes through all symbols each time. */
static bool read_symbols(ElfModule *module) {
    if (!open_module(module))
        return false;
    if (module->symbols.count == 0) {
        LIST_ADD(module->symbols, (ElfSymbol){0});
        for (int i = 1, count = dwfl_module_getsymtab(module->dwfl); i < count; i++) {
            GElf_Sym symbol;
            GElf_Addr address;
            const char *name = dwfl_module_getsym_info(module->dwfl, i, &symbol, &address, NULL, NULL, NULL);
            if (name != NULL && symbol.st_size != 0 && GELF_ST_TYPE(symbol.st_info) != STT_TLS)
                LIST_ADD(module->symbols, (ElfSymbol){address, symbol.st_size, name});
        }
        qsort(module->symbols.items, module->symbols.count, sizeof(ElfSymbol), compare_symbols);
    }
    return true;
}

bool module_next_symbol(ElfModule *module, const char *part, size_t *position, Code *start) {
    while (read_symbols(module) && *position < module->symbols.count) {
        const ElfSymbol *symbol = &module->symbols.items[(*position)++];
        if (symbol->name != NULL && strstr(symbol->name, part) != NULL) {
            *start = (Code){module, symbol->start};
            return true;
        }
    }
    return false;
}

const ElfSymbol *module_symbol_over(Code code) {
    ElfModule *module = code.module;
    if (!read_symbols(module))
        return NULL;
    return bsearch(&code.address, module->symbols.items, module->symbols.count, sizeof(ElfSymbol), compare_with_symbol);
}

const char *module_symbol(Code code, uint64_t *start) {
    const ElfSymbol *symbol = module_symbol_over(code);
    if (symbol == NULL)
        return NULL;
    *start = symbol->start;
    return symbol->name;
}

static const char *dynamic_symbol(Elf *elf, size_t table, size_t index, GElf_Sym *symbol) {
    Elf_Scn *section = elf_getscn(elf, table);
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == NULL || gelf_getsym(elf_getdata(section, NULL), (int)index, symbol) == NULL)
        return NULL;
    return elf_strptr(elf, header.sh_link, symbol->st_name);
}

static void read_dynamic_symbols(ElfModule *module) {
    if (!open_module(module) || !map_add(&module->exports, 0))
        return;
    GElf_Shdr header;
    GElf_Rela entry;
    GElf_Sym symbol;
    const char *name;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(module->elf, section)) != NULL;) {
        if (gelf_getshdr(section, &header) == NULL)
            continue;
        for (int i = 0; header.sh_type == SHT_RELA && gelf_getrela(elf_getdata(section, NULL), i, &entry); i++) {
            uint64_t kind = GELF_R_TYPE(entry.r_info);
            if ((kind == RELOCATION_OF_FUNCTION || kind == RELOCATION_OF_ADDRESS) &&
                (name = dynamic_symbol(module->elf, header.sh_link, GELF_R_SYM(entry.r_info), &symbol)) != NULL)
                map_put(&module->imports, entry.r_offset, (void *)name);
        }
        for (size_t i = 0; header.sh_type == SHT_DYNSYM; i++) {
            if ((name = dynamic_symbol(module->elf, elf_ndxscn(section), i, &symbol)) == NULL)
                break;
            if (symbol.st_shndx != SHN_UNDEF && symbol.st_value != 0)
                map_put(&module->exports, hash_string(0, name), (void *)symbol.st_value);
        }
    }
}

const char *module_import(Code entry) {
    read_dynamic_symbols(entry.module);
    return map_get(&entry.module->imports, entry.address);
}

bool module_find_export(const char *symbol, Code *code) {
    uint64_t key = hash_string(0, symbol);
    FOR_EACH(module, modules) {
        if (module_is_runtime(*module))
            continue;
        read_dynamic_symbols(*module);
        uint64_t address = (uint64_t)map_get(&(*module)->exports, key);
        if (address != 0) {
            *code = (Code){*module, address};
            return true;
        }
    }
    return false;
}

bool module_frame_rule(Code code, int *reg, int64_t *offset) {
    if (!open_module(code.module))
        return false;
    Dwarf_Addr bias;
    Dwarf_Frame *frame = NULL;
    if (dwarf_cfi_addrframe(dwfl_module_eh_cfi(code.module->dwfl, &bias), code.address, &frame) != 0 &&
        dwarf_cfi_addrframe(dwfl_module_dwarf_cfi(code.module->dwfl, &bias), code.address, &frame) != 0)
        return false;
    Dwarf_Op *rule;
    size_t length;
    bool simple = dwarf_frame_cfa(frame, &rule, &length) == 0 && length == 1 && rule->atom == DW_OP_bregx;
    if (simple) {
        *reg = (int)rule->number;
        *offset = (int64_t)rule->number2;
    }
    free(frame);
    return simple;
}
