AC_PREREQ([2.69])
AC_INIT([undefgrind], [0.1.0])
AC_CONFIG_SRCDIR([vgtool/launcher/undefgrind.in])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
dnl Valgrind installs a config.h of its own.
AC_CONFIG_HEADERS([undefgrind-config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host], [*-linux-gnu], [],
  [AC_MSG_ERROR([undefgrind runs only on Linux with the GNU C library, and this is $host])])
m4_define([UG_PORTS], m4_normalize(m4_esyscmd([m4/list-sources])))

AC_PROG_CC
AC_PROG_LN_S
AC_PROG_AWK
AC_CHECK_TOOL([READELF], [readelf])
AS_IF([test -z "$READELF"], [AC_MSG_ERROR([readelf is needed (on Debian: binutils)])])
dnl The tool has no C library to give it these checks. They go last, to overrule a distribution's flags.
CFLAGS="$CFLAGS -fno-stack-protector -U_FORTIFY_SOURCE"
dnl Link-time optimisation merges the core's object files, and --wrap works only between them. Where Valgrind's archives
dnl hold both machine code and the compiler's intermediate code, this makes the linker take the machine code.
CFLAGS="$CFLAGS -fno-lto"
LDFLAGS="$LDFLAGS -fno-lto"
dnl Each replacement in the preload keeps a body of its own, so that stacks show the right name.
UG_CHECK_CFLAG([-fno-ipa-icf], [NO_FOLDING_CFLAGS])

m4_ifndef([PKG_PREREQ], [m4_fatal([pkg-config's macros are missing: install pkg-config, then run autoreconf again])])
PKG_PROG_PKG_CONFIG
UG_FIND_VALGRIND
UG_WRAP_VALGRIND(["$srcdir/vgtool/tool/vgcore/wraps.def" "$srcdir/vgtool/tool/vgcore/$ARCH/port_wraps.def"])
UG_PROBE_VALGRIND

PKG_CHECK_MODULES([DESCRIBE], [libdw libelf capstone], [],
  [AC_MSG_ERROR([libdw and capstone are needed (on Debian: libdw-dev and libcapstone-dev): $DESCRIBE_PKG_ERRORS])])
dnl Libraries outside the system's folders, such as conda's, must be found at run time too.
for flag in $DESCRIBE_LIBS; do
  AS_CASE([$flag], [-L*], [DESCRIBE_LIBS="$DESCRIBE_LIBS -Wl,-rpath,`echo "$flag" | cut -c3-`"])
done
AC_CHECK_LIB([stdc++], [__cxa_demangle], [DESCRIBE_LIBS="$DESCRIBE_LIBS -lstdc++"],
  [AC_MSG_ERROR([libstdc++ is needed for its demangler (on Debian: g++)])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
