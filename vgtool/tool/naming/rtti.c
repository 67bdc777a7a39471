#include "naming/rtti.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_vki.h"

#include "vgcore/client.h"

/* What lies just before a vtable's first slot. */
typedef struct {
    Word offset_to_top;
    Addr type_info;
} VtableHead;

typedef struct {
    Addr vtable, name;
} TypeInfoHead;

/* The mappings of one file, and the gaps between them. */
typedef struct {
    Addr start, end;
    ULong device, inode;
} LoadedFile;

static Bool read_name(HChar name[RTTI_NAME_BYTES], Addr type_info) {
    TypeInfoHead head;
    return client_read(&head, type_info, sizeof head) && client_read_string(name, RTTI_NAME_BYTES, head.name);
}

Bool rtti_class_name(HChar name[RTTI_NAME_BYTES], Addr object) {
    Addr vtable;
    VtableHead head;
    if (client_read(&vtable, object, sizeof vtable) && client_read(&head, vtable - sizeof head, sizeof head) &&
        head.offset_to_top == 0 && read_name(name, head.type_info))
        return True;
    name[0] = '\0';
    return False;
}

Addr rtti_virtual_function(Addr vtable, UInt slot) {
    Addr function;
    Bool is_read = client_read(&function, vtable + slot * sizeof(Addr), sizeof function);
    return is_read && VG_(am_is_valid_for_client)(function, 1, VKI_PROT_EXEC) ? function : 0;
}

static Bool maps_file(const NSegment *segment, const LoadedFile *file) {
    return segment != NULL && segment->kind == SkFileC && segment->dev == file->device && segment->ino == file->inode;
}

/* A linker aligns a file's segments to at most 2 MiB, so no gap between them is wider. */
static Addr last_mapped(const LoadedFile *file, Addr from, Word step) {
    enum { WIDEST_GAP_PAGES = (2 << 20) / VKI_PAGE_SIZE };
    Addr last = from;
    for (UInt gap = 1; gap <= WIDEST_GAP_PAGES; gap++) {
        const NSegment *segment = VG_(am_find_nsegment)(last + gap * step);
        if (maps_file(segment, file)) {
            last = step > 0 ? segment->end : segment->start;
            gap = 0;
        }
    }
    return last;
}

static Bool find_file(LoadedFile *file, Addr code) {
    const NSegment *segment = VG_(am_find_nsegment)(code);
    if (segment == NULL || segment->kind != SkFileC)
        return False;
    *file = (LoadedFile){.device = segment->dev, .inode = segment->ino};
    file->start = last_mapped(file, segment->start, -(Word)VKI_PAGE_SIZE);
    file->end = last_mapped(file, segment->end, (Word)VKI_PAGE_SIZE) + 1;
    return True;
}

static Bool is_inside(const LoadedFile *file, Addr a) {
    return a >= file->start && a < file->end;
}

/* Other records point to a class's type_info too, but none has a function after that pointer. */
static Addr search_page(const LoadedFile *file, Addr page, const HChar *wanted) {
    Addr words[VKI_PAGE_SIZE / sizeof(Addr)];
    if (!client_read(words, page, sizeof words))
        return 0;
    for (UInt i = 0; i < sizeof words / sizeof words[0]; i++) {
        VtableHead head;
        HChar name[RTTI_NAME_BYTES];
        Addr vtable = page + (i + 1) * sizeof(Addr);
        if (is_inside(file, words[i]) && client_read(&head, vtable - sizeof head, sizeof head) &&
            head.offset_to_top == 0 && rtti_virtual_function(vtable, 0) != 0 && read_name(name, head.type_info) &&
            VG_STREQ(name, wanted))
            return vtable;
    }
    return 0;
}

/* Vtables are relocated data, which linkers put last. */
Addr rtti_find_vtable(Addr code, const HChar *name) {
    LoadedFile file;
    if (!find_file(&file, code))
        return 0;
    Addr vtable = 0;
    for (Addr page = file.end - VKI_PAGE_SIZE; page > code && vtable == 0; page -= VKI_PAGE_SIZE) {
        const NSegment *segment = VG_(am_find_nsegment)(page);
        if (maps_file(segment, &file) && !segment->hasX)
            vtable = search_page(&file, page, name);
    }
    return vtable;
}
