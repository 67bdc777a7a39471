# UG_CHECK_CFLAG(FLAG, VARIABLE)
# Substitutes VARIABLE with FLAG if the compiler takes it.
AC_DEFUN([UG_CHECK_CFLAG], [
  AC_MSG_CHECKING([whether $CC takes $1])
  ug_saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS -Werror $1"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [$2=$1; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
  CFLAGS=$ug_saved_CFLAGS
  AC_SUBST([$2])
])

# UG_FIND_VALGRIND
# Finds the Valgrind that pkg-config knows: its headers and archives, its program, and its folder of tools.
AC_DEFUN([UG_FIND_VALGRIND], [
  PKG_CHECK_MODULES([VALGRIND], [valgrind >= 3.18.1], [],
    [AC_MSG_ERROR([Valgrind 3.18.1 or later is needed, with its headers and archives: $VALGRIND_PKG_ERRORS
For one outside the system's folders, add its lib/pkgconfig to PKG_CONFIG_PATH.])])

  dnl Valgrind's name for the processor chooses the folders that are built.
  AC_SUBST([ARCH], [`$PKG_CONFIG --variable=arch valgrind`])
  AS_CASE([" UG_PORTS "], [*" $ARCH "*], [],
    [AC_MSG_ERROR([undefgrind needs a Valgrind for UG_PORTS, and this one is for $ARCH])])
  m4_foreach_w([ug_port], UG_PORTS, [AM_CONDITIONAL([ARCH_]ug_port, [test "$ARCH" = ug_port])])
  AC_DEFINE_UNQUOTED([PLATFORM], ["$ARCH-linux"], [Valgrind's name for the platform, as in the names of its files.])

  AC_SUBST([VALGRIND_VERSION], [`$PKG_CONFIG --modversion valgrind`])
  AC_SUBST([VALGRIND_LOAD_ADDRESS], [`$PKG_CONFIG --variable=valt_load_address valgrind`])
  AC_SUBST([VALGRIND_ARCHIVES], [`$PKG_CONFIG --variable=libdir valgrind`/valgrind])
  ug_includes=`$PKG_CONFIG --variable=includedir valgrind`
  AC_SUBST([VALGRIND_CPPFLAGS],
    ["-isystem $ug_includes -DVGA_$ARCH=1 -DVGO_linux=1 -DVGP_${ARCH}_linux=1 -DVGPV_${ARCH}_linux_vanilla=1"])
  AS_IF([test ! -f "$VALGRIND_ARCHIVES/libcoregrind-$ARCH-linux.a"],
    [AC_MSG_ERROR([$VALGRIND_ARCHIVES lacks libcoregrind-$ARCH-linux.a: install Valgrind's files for building tools])])

  AC_MSG_CHECKING([for Valgrind's program])
  AC_SUBST([VALGRIND_PROGRAM], [`$PKG_CONFIG --variable=prefix valgrind`/bin/valgrind])
  AC_MSG_RESULT([$VALGRIND_PROGRAM])

  dnl valgrind.pc does not name this folder; only the launcher's debug log does.
  AC_MSG_CHECKING([for Valgrind's folder of tools])
  VALGRIND_TOOLS=`unset VALGRIND_LIB; "$VALGRIND_PROGRAM" -d --tool=none --version 2>&1 |
    sed -n 's|.*launching \(.*\)/none-.*-linux$|\1|p'`
  AS_IF([test ! -f "$VALGRIND_TOOLS/vgpreload_core-$ARCH-linux.so"],
    [AC_MSG_ERROR([cannot tell: does "$VALGRIND_PROGRAM --tool=none true" work?])])
  AC_MSG_RESULT([$VALGRIND_TOOLS])
  AC_SUBST([VALGRIND_TOOLS])
])

# UG_WRAP_VALGRIND(LISTS)
# Substitutes WRAP_LDFLAGS with a --wrap for each entry of the files LISTS. Fails unless the linker can redirect the calls
# that the entries name: each caller must be machine code, and must leave the symbol for the linker to resolve.
AC_DEFUN([UG_WRAP_VALGRIND], [
  AC_MSG_CHECKING([whether Valgrind's functions can be wrapped])
  ug_way_out="Use a Valgrind that was configured without --enable-lto, such as conda-forge's or one that you build, and
put its lib/pkgconfig first in PKG_CONFIG_PATH. See docs/install.md."
  for ug_archive in libcoregrind libvex libreplacemalloc_toolpreload libgcc-sup; do
    LC_ALL=C $READELF -sW "$VALGRIND_ARCHIVES/$ug_archive-$ARCH-linux.a"
  done >conftest.symbols 2>&1
  AS_IF([grep -E '__gnu_lto_slim|LLVM bitcode|Not an ELF file' conftest.symbols >/dev/null],
    [AC_MSG_ERROR([this Valgrind was built with link-time optimisation (LTO): its archives in $VALGRIND_ARCHIVES
hold no machine code, so undefgrind cannot wrap the functions in them.
$ug_way_out])])

  dnl One line for each wrap: the symbol, the first version, and the callers.
  sed -n 's/^WRAP(\(.*\))/\1/p' $1 | tr -d ',"\r' >conftest.wraps
  ug_bypassed=`$AWK -v version="$VALGRIND_VERSION" '[
    BEGIN { split(version, part, "."); version = 100 * part[1] + part[2] }
    FILENAME ~ /symbols/ && /^File:/ { file = $NF; sub(/.*(_a-|[(])/, "", file); sub(/[.]o[)]$/, "", file) }
    FILENAME ~ /symbols/ && / UND / { calls[file, $NF] = 1 }
    FILENAME ~ /wraps/ && $(2) <= version {
      for (i = 3; i <= NF; i++) if (!(($i, $(1)) in calls)) print "  " $(1) " from " $i ".o"
    }]' conftest.symbols conftest.wraps`
  AS_IF([test -n "$ug_bypassed"],
    [AC_MSG_ERROR([undefgrind must wrap these calls, and the archives in $VALGRIND_ARCHIVES do not have them:
$ug_bypassed
Either this Valgrind is too new for undefgrind, or it was built with link-time optimisation (LTO).
$ug_way_out])])
  AC_SUBST([WRAP_LDFLAGS], [`sed 's/ .*//; s/^/-Wl,--wrap=/' conftest.wraps | tr '\n' ' '`])
  rm -f conftest.symbols conftest.wraps
  AC_MSG_RESULT([yes])
])

# UG_PROBE(MACRO, DESCRIPTION, STATEMENTS)
# Defines MACRO if STATEMENTS compile against Valgrind's headers.
AC_DEFUN([UG_PROBE], [
  AC_MSG_CHECKING([whether $2])
  ug_saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS $VALGRIND_CPPFLAGS -Werror=incompatible-pointer-types"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#include "pub_tool_basics.h"
#include "pub_tool_replacemalloc.h"
#include "pub_tool_tooliface.h"
]], [[$3]])],
    [AC_DEFINE([$1], [1], [Defined if $2.]) AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
  CFLAGS=$ug_saved_CFLAGS
])

# UG_PROBE_VALGRIND
# Finds out how this version's interface for tools differs from others.
AC_DEFUN([UG_PROBE_VALGRIND], [
  UG_PROBE([HAVE_ORIG_ALIGN], [the aligned allocators' callbacks take the original alignment],
    [void *(*aligned)(ThreadId, SizeT, SizeT, SizeT) = 0;
     VG_(needs_malloc_replacement)(0, 0, aligned, 0, aligned, aligned, 0, 0, 0, 0, 0, 0, 0, 0, 0);])
  UG_PROBE([HAVE_CORE_ERRORS_FLAG], [needs_core_errors takes a flag], [VG_(needs_core_errors)(True);])
  UG_PROBE([HAVE_REALLOC_ZERO_OPTION], [the tool must honour --realloc-zero-bytes-frees],
    [return VG_(clo_realloc_zero_bytes_frees);])
  UG_PROBE([HAVE_IOP_CLZ], [VEX has Iop_Clz64], [return Iop_Clz64;])
])
