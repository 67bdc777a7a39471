#include "finding/suppression.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_seqmatch.h"

#include "base/checks.h"
#include "finding/sink.h"
#include "vgcore/output.h"
#include "vgcore/debuginfo.h"

enum { MAX_FILE_MIB = 64 };

typedef struct {
    const HChar *path;
    HChar *rest;
    const HChar *line; /* trimmed; NULL at the end of the file */
    UInt number, entry_number;
} Reader;

typedef struct {
    const HChar *name; /* may have wildcards */
    UInt kinds;        /* 0 for an error that only Memcheck finds */
    UInt value_size;
    Bool ours; /* Memcheck does not know it */
} KindName;

enum {
    KINDS_PARAM = 1 << FINDING_SYSCALL_PARAM | 1 << FINDING_UNADDRESSABLE_PARAM,
    KINDS_ADDR = 1 << FINDING_INVALID_READ | 1 << FINDING_INVALID_WRITE | KIND_FREED_READ,
};

static const KindName kind_names[] = {
    {"Cond", 1 << FINDING_CONDITION, 0, False},
    {"Value0", 1 << FINDING_CONDITION, 0, False},
    {"Value1", 1 << FINDING_VALUE, 1, False},
    {"Value2", 1 << FINDING_VALUE, 2, False},
    {"Value4", 1 << FINDING_VALUE, 4, False},
    {"Value8", 1 << FINDING_VALUE, 8, False},
    {"Value16", 1 << FINDING_VALUE, 16, False},
    {"Value32", 1 << FINDING_VALUE, 32, False},
    {"Param", KINDS_PARAM, 0, False},
    {"User", 1 << FINDING_CLIENT_CHECK | 1 << FINDING_UNADDRESSABLE_CHECK, 0, False},
    {"Free", 1 << FINDING_INVALID_FREE | 1 << FINDING_MISMATCHED_FREE, 0, False},
    {"Addr1", KINDS_ADDR, 1, False},
    {"Addr2", KINDS_ADDR, 2, False},
    {"Addr4", KINDS_ADDR, 4, False},
    {"Addr8", KINDS_ADDR, 8, False},
    {"Addr16", KINDS_ADDR, 16, False},
    {"Addr32", KINDS_ADDR, 32, False},
    {"Addr?*", KINDS_ADDR, 0, False},
    {"Overlap", 1 << FINDING_OVERLAP, 0, False},
    {"DeviceCopy", 1 << FINDING_DEVICE_COPY, 0, True},
    {"WorkerBatch", 1 << FINDING_WORKER_BATCH, 0, True},
    {"Argument", 1 << FINDING_ARGUMENT, 0, True},
    {"Return", 1 << FINDING_RESULT, 0, True},
    {"Any", KINDS_OF_USES, 0, True},
    {"Leak", KIND_LEAK, 0, False},
    {.name = "Jump"},
    {.name = "Mempool"},
    {.name = "CoreMem"},
    {.name = "FishyValue"},
    {.name = "ReallocZero"},
    {.name = "BadAlign"},
    {.name = "BadSize"},
    {.name = "UnsafeZeroSize"},
    {.name = "SizeMismatch"},
    {.name = "AlignMismatch"},
};

static const HChar *const line_prefixes[] = {
    [LINE_FUNCTION] = "fun:",
    [LINE_OBJECT] = "obj:",
    [LINE_SOURCE] = "src:",
    [LINE_ANY_FRAMES] = "...",
    [LINE_FIELD] = "field:",
    [LINE_TYPE] = "type:",
    [LINE_TENSOR] = "tensor:",
    [LINE_ORIGIN] = "origin:",
    [LINE_FINGERPRINT] = "fingerprint:",
    [LINE_VARIABLE] = "variable:",
    [LINE_ALLOCATOR] = "allocated-by:",
};

XArray *suppressions(void) {
    static XArray *all;
    if (all == NULL)
        all = VG_(newXA)(VG_(malloc), "report.suppressions", VG_(free), sizeof(Suppression *));
    return all;
}

/* The entries point into the text, so it is never freed. */
static HChar *read_file(const HChar *path) {
    SysRes opened = VG_(open)(path, VKI_O_RDONLY, 0);
    Int count = sr_isError(opened) ? -(Int)sr_Err(opened) : 1;
    Buffer *text = buffer_new();
    while (count > 0) {
        HChar chunk[4096];
        count = VG_(read)((Int)sr_Res(opened), chunk, sizeof chunk);
        VG_(addBytesToXA)(text, chunk, count > 0 ? count : 0);
        if (buffer_length(text) > MAX_FILE_MIB << 20)
            finding_sink->on_fatal("the suppressions file %s is larger than %d MiB", path, MAX_FILE_MIB);
    }
    if (count < 0)
        finding_sink->on_fatal("cannot read the suppressions file %s: %s", path, output_strerror(-count));
    VG_(close)((Int)sr_Res(opened));
    if (VG_(strlen)(buffer_string(text)) != buffer_length(text))
        finding_sink->on_fatal("the suppressions file %s has NUL bytes: save it as UTF-8 text", path);
    HChar *start = buffer_finish(text);
    return string_starts_with(start, "\xEF\xBB\xBF") ? start + 3 : start;
}

static const HChar *skip_spaces(const HChar *text) {
    return text + VG_(strspn)(text, " \t\f\v");
}

/* Goes to the next line that is neither blank nor a comment. */
static void advance(Reader *reader) {
    while (*reader->rest != '\0') {
        HChar *start = reader->rest, *end = start + VG_(strcspn)(start, "\r\n");
        reader->rest = end + (*end != '\0') + string_starts_with(end, "\r\n");
        reader->number++;
        while (end > start && VG_(isspace)(end[-1]))
            end--;
        *end = '\0';
        reader->line = skip_spaces(start);
        if (*reader->line != '\0' && *reader->line != '#')
            return;
    }
    reader->line = NULL;
}

__attribute__((noreturn)) static void refuse(const Reader *reader, const HChar *expected) {
    finding_sink->on_fatal("%s:%u: malformed suppression: expected %s, but found \"%s\"", reader->path, reader->number,
                           expected, reader->line);
}

/* Returns False at the entry's closing brace. */
static Bool advance_in_entry(Reader *reader) {
    advance(reader);
    if (reader->line == NULL || string_equals(reader->line, "{"))
        finding_sink->on_fatal("%s:%u: malformed suppression: this entry has no closing }", reader->path,
                               reader->entry_number);
    return !string_equals(reader->line, "}");
}

/* `line` is "tool,tool:kind". */
static Bool names_tool(const HChar *line, const HChar *tool) {
    while (*line != ':') {
        SizeT length = VG_(strcspn)(line, ",: \t");
        if (length == VG_(strlen)(tool) && VG_(strncasecmp)(line, tool, length) == 0)
            return True;
        line += length > 0 ? length : 1;
    }
    return False;
}

static const KindName *find_kind(const Reader *reader, Bool ours) {
    const HChar *name = skip_spaces(VG_(strchr)(reader->line, ':') + 1);
    for (UInt i = 0; i < sizeof kind_names / sizeof *kind_names; i++) {
        if (VG_(string_match)(kind_names[i].name, name) && (ours || !kind_names[i].ours))
            return &kind_names[i];
    }
    refuse(reader, ours ? "a kind such as Any, Cond, Value8, Param, User, Free or DeviceCopy"
                        : "one of Memcheck's kinds, such as Cond, Value8, Param, User, Free or Leak");
}

static Bool parse_line(const HChar *text, SuppressionLine *line) {
    for (UInt kind = 0; kind < sizeof line_prefixes / sizeof *line_prefixes; kind++) {
        if (!string_starts_with(text, line_prefixes[kind]))
            continue;
        *line = (SuppressionLine){kind, skip_spaces(text + VG_(strlen)(line_prefixes[kind])), 0};
        if (kind == LINE_SOURCE)
            core_read_all_lines();
        HChar *colon = kind == LINE_SOURCE ? VG_(strchr)(line->pattern, ':') : NULL;
        if (colon != NULL) {
            *colon = '\0';
            line->number = (UInt)VG_(strtoll10)(colon + 1, NULL);
        }
        return kind != LINE_ANY_FRAMES || *line->pattern == '\0';
    }
    return False;
}

/* Takes the line if it says which kinds of leak the entry is for. */
static Bool read_leak_kinds(const Reader *reader, Suppression *entry) {
    static const HChar prefix[] = "match-leak-kinds:";
    if (entry->kinds != KIND_LEAK || !string_starts_with(reader->line, prefix))
        return False;
    if (!leak_kinds_parse(skip_spaces(reader->line + sizeof prefix - 1), &entry->leak_kinds))
        refuse(reader, LEAK_KINDS_USAGE);
    return True;
}

static void read_lines(Reader *reader, Suppression *entry, Bool ours) {
    Bool takes_parameter = entry->kinds == KINDS_PARAM, specific = False;
    for (; advance_in_entry(reader); takes_parameter = False) {
        if (read_leak_kinds(reader, entry))
            continue;
        SuppressionLine line;
        Bool is_parsed = parse_line(reader->line, &line);
        if (takes_parameter && !is_parsed) {
            entry->parameter = reader->line;
            specific = ours;
            continue;
        }
        if (takes_parameter && !ours)
            refuse(reader, "a system call's parameter, such as write(buf)");
        Bool is_condition = is_parsed && line.kind >= LINE_FIELD;
        if (is_condition && !ours)
            refuse(reader, "a frame (only an undefgrind: entry takes conditions)");
        if (!is_parsed && ours && VG_(sizeXA)(entry->frames) == 0)
            refuse(reader,
                   "field:, type:, variable:, tensor:, origin:, allocated-by:, fingerprint:, fun:, obj:, src: or ...");
        if (!is_parsed || (is_condition && VG_(sizeXA)(entry->frames) > 0))
            refuse(reader, is_parsed ? "a frame (conditions go before the frames)" : "fun:, obj:, src:, ... or }");
        if (is_condition && *line.pattern == '\0')
            refuse(reader, "a name after the colon");
        if (line.kind == LINE_FINGERPRINT && entry->kinds == KINDS_OF_USES)
            entry->leak_kinds = ALL_LEAK_KINDS;
        specific |= line.kind != LINE_ANY_FRAMES;
        /* As in Memcheck, frames beyond --num-callers do not count. */
        if (is_condition || VG_(sizeXA)(entry->frames) < VG_(clo_backtrace_size))
            VG_(addToXA)(is_condition ? entry->conditions : entry->frames, &line);
    }
    if (!specific)
        refuse(reader, ours ? "a condition, or a frame other than ..." : "a frame other than ...");
}

/* An entry for a check that is off is not even listed as unused. */
static Bool is_checked(const KindName *kind) {
    return kind->kinds == KIND_LEAK              ? check_is_on(CHECK_LEAKS)
           : kind->kinds == 1 << FINDING_OVERLAP ? check_is_on(CHECK_BOUNDS)
                                                 : kind->kinds != 0;
}

/* Returns whether the entry is for the core. */
static Bool read_entry(Reader *reader, Bool is_default) {
    reader->entry_number = reader->number;
    if (!string_equals(reader->line, "{"))
        refuse(reader, "{ on a line of its own");
    if (!advance_in_entry(reader))
        refuse(reader, "the entry's name");
    Suppression entry = {.name = reader->line, .file = reader->path, .line = reader->number, .is_default = is_default};
    SuppressionLine misplaced;
    if (!advance_in_entry(reader) || VG_(strchr)(reader->line, ':') == NULL || parse_line(reader->line, &misplaced))
        refuse(reader, "the entry's name and then tool:kind, such as Memcheck:Cond or undefgrind:Any");

    Bool ours = names_tool(reader->line, "undefgrind");
    Bool for_core = names_tool(reader->line, "CoreError");
    const KindName *kind = ours || names_tool(reader->line, "Memcheck") ? find_kind(reader, ours) : NULL;
    if (kind == NULL || !is_checked(kind)) {
        while (advance_in_entry(reader))
            continue;
        return for_core;
    }
    entry.kinds = kind->kinds;
    entry.leak_kinds = kind->kinds == KIND_LEAK ? ALL_LEAK_KINDS : 0;
    entry.value_size = kind->value_size;
    entry.conditions = VG_(newXA)(VG_(malloc), "report.conditions", VG_(free), sizeof(SuppressionLine));
    entry.frames = VG_(newXA)(VG_(malloc), "report.frames", VG_(free), sizeof(SuppressionLine));
    read_lines(reader, &entry, ours);
    Suppression *kept = VG_(malloc)("report.suppression", sizeof *kept);
    *kept = entry;
    VG_(addToXA)(suppressions(), &kept);
    return False;
}

Bool suppressions_read(const HChar *path, Bool is_default) {
    Reader reader = {.path = string_copy(path), .rest = read_file(path)};
    Bool for_core = False;
    for (advance(&reader); reader.line != NULL; advance(&reader))
        for_core |= read_entry(&reader, is_default);
    return for_core;
}
