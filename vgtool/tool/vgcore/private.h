/* Declares all that the tool uses of Valgrind's core and of VEX beyond their installed headers. Only files in vgcore/
   include it.

   No compiler can check these declarations, since the core's own headers are not installed. For each new Valgrind,
   compare them with those headers, or with what gdb's `whatis` says of its none-amd64-linux, and then raise
   CORE_VERSION_AUDITED. Each group names its header. Of a struct that the tool does not allocate, only the first
   members are declared. */
#ifndef UNDEFGRIND_VGCORE_PRIVATE_H
#define UNDEFGRIND_VGCORE_PRIVATE_H

#include "pub_tool_basics.h"
#include "pub_tool_aspacemgr.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_vki.h"
#include "pub_tool_xarray.h"

#include "libvex.h"

#include "port_private.h"
#include "vgcore/version.h"

/* Declares a function of vgcore/wraps.def twice: __wrap_NAME is the tool's, and __real_NAME is the core's. */
#define WRAPPED(Result, name, parameters)                                                                              \
    Result __real_##name parameters;                                                                                   \
    Result __wrap_##name parameters
#define NEVER_RETURNS __attribute__((noreturn)) void

/* pub_core_options.h */
extern Bool VG_(clo_read_inline_info), VG_(clo_keep_debuginfo), VG_(clo_exit_on_first_error), VG_(clo_default_supp);
extern Bool VG_(clo_trace_children);
extern Int VG_(clo_error_exitcode), VG_(clo_gen_suppressions);
extern Int VG_(clo_vgdb); /* an enum, which is 0 for --vgdb=no */
extern HChar *VG_(clo_error_markers)[2];
extern const HChar *VG_(clo_toolname), *VG_(clo_extra_debuginfo_path);
extern XArray *VG_(clo_suppressions), *VG_(clo_fullpath_after);
#if CORE_PASSES_ERROR_LIST
extern Int VG_(clo_show_error_list);
#else
extern Bool VG_(clo_show_error_list);
#endif

/* pub_core_tooliface.h */
typedef struct {
    const HChar *name, *version;
} CoreToolDetails;
extern CoreToolDetails VG_(details);

/* pub_core_threadstate.h */
Bool VG_(is_exiting)(ThreadId tid);

/* pub_core_stacks.h */
void VG_(stack_limits)(Addr sp, Addr *lowest, Addr *highest);

/* pub_core_errormgr.h */
Bool VG_(is_action_requested)(const HChar *action, Bool *ask_again);
WRAPPED(void, vgPlain_load_suppressions, (void));
WRAPPED(void, vgPlain_add_suppression_file, (const HChar *path));
WRAPPED(UInt, vgPlain_get_n_errs_found, (void));
WRAPPED(UInt, vgPlain_get_n_errs_shown, (void));
WRAPPED(void, vgPlain_show_error_counts_as_XML, (void));
WRAPPED(void, vgPlain_show_last_error, (void));
#if CORE_PASSES_ERROR_LIST
WRAPPED(void, vgPlain_show_all_errors, (Int verbosity, Bool xml, Int list));
#else
WRAPPED(void, vgPlain_show_all_errors, (Int verbosity, Bool xml));
#endif

/* pub_core_libcprint.h */
typedef struct {
    Int fd;
} CoreOutputSink;
extern CoreOutputSink VG_(log_output_sink), VG_(xml_output_sink);
void VG_(elapsed_wallclock_time)(HChar *text, SizeT capacity);
WRAPPED(void, vgPlain_print_preamble, (Bool logging_to_fd));

/* pub_core_libcassert.h and pub_tool_libcassert.h */
NEVER_RETURNS VG_(client_exit)(Int status);
WRAPPED(NEVER_RETURNS, vgPlain_exit, (Int status));
WRAPPED(NEVER_RETURNS, vgPlain_core_panic, (const HChar *message));
WRAPPED(NEVER_RETURNS, vgPlain_assert_fail,
        (Bool is_core, const HChar *expression, const HChar *file, Int line, const HChar *function, const HChar *format,
         ...));

/* pub_core_libcfile.h, pub_tool_libcfile.h and pub_core_clientstate.h */
extern Int VG_(fd_hard_limit);
extern struct vki_rlimit VG_(client_rlimit_data);
extern HChar *VG_(name_of_launcher);
Int VG_(safe_fd)(Int fd);
Int VG_(fcntl)(Int fd, Int command, Addr argument);
WRAPPED(Int, vgPlain_write, (Int fd, const void *bytes, Int count));
WRAPPED(Bool, vgPlain_realpath, (const HChar *path, HChar *resolved));

/* pub_core_syscall.h, pub_core_libcsignal.h, pub_core_threadstate.h and m_syswrap/priv_syswrap-linux.h */
SysRes VG_(do_syscall)(UWord number, UWord a1, UWord a2, UWord a3, UWord a4, UWord a5, UWord a6, UWord a7, UWord a8);
WRAPPED(SysRes, vgPlain_do_syscall,
        (UWord number, UWord a1, UWord a2, UWord a3, UWord a4, UWord a5, UWord a6, UWord a7, UWord a8));
SysRes VG_(mk_SysRes_Error)(UWord error);
SysRes VG_(mk_SysRes_Success)(UWord result);
const HChar *VG_(strerror)(UWord error);
WRAPPED(Int, vgPlain_sigaction, (Int signal, const vki_sigaction_toK_t *action, vki_sigaction_fromK_t *old));
void *VG_(get_ThreadState)(ThreadId tid);

/* m_syswrap/priv_types_n_macros.h */
typedef struct {
    enum { CORE_SYSCALL_COMPLETE = 1 } stage;
    SysRes result;
} CoreSyscallStatus;
typedef struct {
    void (*before)(ThreadId tid, void *layout, void *arguments, CoreSyscallStatus *status, UWord *flags);
    void (*after)(ThreadId tid, void *arguments, CoreSyscallStatus *status);
} CoreSyscall;
WRAPPED(const CoreSyscall *, vgModuleLocal_get_linux_syscall_entry, (UInt number));

/* pub_core_aspacemgr.h */
typedef struct {
    enum { CORE_MAP_FIXED, CORE_MAP_HINT, CORE_MAP_ANYWHERE } kind;
    Addr start, size;
} CoreMapRequest;
WRAPPED(Addr, vgPlain_am_get_advisory, (const CoreMapRequest *request, Bool for_client, Bool *granted));
WRAPPED(SysRes, vgPlain_am_mmap_client_heap, (SizeT size, Int prot));
Bool VG_(am_create_reservation)(Addr start, SizeT size, ShrinkMode mode, SSizeT extra);
Bool VG_(am_notify_munmap)(Addr start, SizeT size);
Bool VG_(am_notify_client_mmap)(Addr a, SizeT size, UInt prot, UInt flags, Int fd, Off64T offset);
SysRes VG_(am_shared_mmap_file_float_valgrind)(SizeT size, UInt prot, Int fd, Off64T offset);
SysRes VG_(am_munmap_client)(Bool *need_discard, Addr start, SizeT size);
WRAPPED(SysRes, vgPlain_am_mmap_anon_float_valgrind, (SizeT size));

/* pub_core_debuginfo.h, pub_core_demangle.h and pub_tool_seqmatch.h */
typedef struct {
    Addr main;
} CoreSymbolAddresses;
Bool VG_(use_CF_info)(CoreUnwindRegisters *registers, Addr low, Addr high);
UInt VG_(debuginfo_generation)(void);
Bool VG_(get_inst_offset_in_function)(DiEpoch epoch, Addr a, PtrdiffT *offset);
Bool VG_(get_fnname_raw)(DiEpoch epoch, Addr a, const HChar **name);
Bool VG_(get_fnname_no_cxx_demangle)(DiEpoch epoch, Addr a, const HChar **name, const InlIPCursor *cursor);
Int VG_(DebugInfo_syms_howmany)(const DebugInfo *object);
void VG_(DebugInfo_syms_getidx)(const DebugInfo *object, Int index, CoreSymbolAddresses *addresses, UInt *size,
                                const HChar **name, const HChar ***aliases, Bool *is_text, Bool *is_ifunc,
                                Bool *is_global);
void VG_(demangle)(Bool cxx, Bool z_encoding, const HChar *name, const HChar **result);
WRAPPED(Bool, vgPlain_string_match, (const HChar *pattern, const HChar *text));

/* m_debuginfo/priv_image.h, priv_misc.h, priv_readdwarf.h and priv_readdwarf3.h */
typedef struct {
    void *image;
    ULong offset, size;
} CoreSection;
WRAPPED(void *, vgModuleLocal_dinfo_zalloc, (const HChar *purpose, SizeT size));
WRAPPED(void, vgModuleLocal_read_debuginfo_dwarf3,
        (DebugInfo * object, CoreSection info, CoreSection types, CoreSection abbreviations, CoreSection lines,
         CoreSection strings, CoreSection alt_strings, CoreSection line_strings));
WRAPPED(void, vgModuleLocal_read_callframe_info_dwarf3,
        (DebugInfo * object, CoreSection frames, Addr address, Bool is_eh_frame));
/* Its parameters differ between versions. The wrapper reads none of them, and never calls the core's function. */
void __wrap_vgModuleLocal_new_dwarf3_reader(void);

/* pub_tool_redir.h, which cannot be included: it brings in Valgrind's config.h, whose macros clash with the tool's. */
Bool VG_(is_soname_ld_so)(const HChar *soname);

/* pub_core_transtab.h */
extern UChar VG_(tt_fast)[];
WRAPPED(void, vgPlain_discard_translations, (Addr start, ULong size, const HChar *who));

/* pub_core_gdbserver.h and m_gdbserver/target.h */
Bool VG_(has_gdbserver_breakpoint)(Addr ip);
Bool valgrind_single_stepping(void);

/* VEX's guest_generic_bb_to_IR.h */
typedef struct {
    UInt length;
    enum { CORE_DECODE_STOP = 0x10 } next;
    enum { CORE_HINT_NONE = 0x20 } hint;
    IRJumpKind jump;
} CoreDecoded;
typedef CoreDecoded (*CoreDecoder)(IRSB *block, const UChar *code, Long offset, Addr ip, VexArch arch,
                                   const VexArchInfo *arch_info, const VexAbiInfo *abi, VexEndness endness,
                                   Bool tells_of_unknown);
typedef UInt (*CoreSelfCheck)(void *closure, VexRegisterUpdates *updates, const VexGuestExtents *extents);
WRAPPED(IRSB *, bb_to_IR,
        (VexGuestExtents * extents, UInt *n_self_checks, UInt *n_instructions, UShort *n_jumps, UShort *n_branches,
         VexRegisterUpdates *updates, void *closure, CoreDecoder decode, const UChar *code, Addr entry,
         Bool (*may_chase)(void *closure, Addr ip), VexEndness endness, Bool tells_of_unknown, VexArch arch,
         const VexArchInfo *arch_info, const VexAbiInfo *abi, IRType word, CoreSelfCheck needs_self_check,
         Bool (*preamble)(void *closure, IRSB *block), Int discard_start_offset, Int discard_bytes_offset,
         Int ip_offset, Int ip_bytes));

/* VEX's libvex.h, libvex_ir.h, main_globals.h, ir_opt.h and host_generic_maddf.h */
extern VexControl vex_control;
WRAPPED(VexTranslateResult, LibVEX_Translate, (VexTranslateArgs * arguments));
WRAPPED(IRSB *, do_minimal_initial_iropt_BB, (IRSB * block));
WRAPPED(void, sanityCheckIRSB, (const IRSB *block, const HChar *caller, Bool is_flat, IRType word));
WRAPPED(void, h_generic_calc_MAddF32, (Float * result, Float *a, Float *b, Float *addend));
WRAPPED(void, h_generic_calc_MAddF64, (Double * result, Double *a, Double *b, Double *addend));

#endif
