ACLOCAL_AMFLAGS = -I m4

# m4/list-sources writes this list. It sets tool_sources, preload_sources and describe_sources.
include sources.am

# make WERROR=-Werror turns warnings into errors.
AM_CFLAGS = -std=gnu11 -Wall -Wextra $(WERROR)
AM_CPPFLAGS = -I$(srcdir)/vgtool/include

# lib/ in the build folder is a complete VALGRIND_LIB, as $(pkglibexecdir) is after installation.
pkglibexec_PROGRAMS = lib/undefgrind-@ARCH@-linux lib/vgpreload_undefgrind-@ARCH@-linux.so lib/undefgrind-describe

# configure checks the list of wraps against Valgrind's archives, and makes WRAP_LDFLAGS from it.
CONFIG_STATUS_DEPENDENCIES = $(srcdir)/vgtool/tool/vgcore/wraps.def $(srcdir)/vgtool/tool/vgcore/$(ARCH)/port_wraps.def

# wraps.c must come last: it takes all the code that follows its own for the core's.
lib_undefgrind_@ARCH@_linux_SHORTNAME = tool
lib_undefgrind_@ARCH@_linux_SOURCES = $(tool_sources) vgtool/tool/vgcore/wraps.c
lib_undefgrind_@ARCH@_linux_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/vgtool/tool -I$(srcdir)/vgtool/tool/arch/$(ARCH) \
	-I$(srcdir)/vgtool/tool/vgcore/$(ARCH) $(VALGRIND_CPPFLAGS)
lib_undefgrind_@ARCH@_linux_CFLAGS = $(AM_CFLAGS) -fno-strict-aliasing -fno-builtin -fno-pie
lib_undefgrind_@ARCH@_linux_LDFLAGS = -static -no-pie -nodefaultlibs -nostartfiles -u _start \
	-Wl,-Ttext-segment=$(VALGRIND_LOAD_ADDRESS) $(WRAP_LDFLAGS)
lib_undefgrind_@ARCH@_linux_LDADD = $(VALGRIND_LIBS) -lgcc-sup-@ARCH@-linux
EXTRA_lib_undefgrind_@ARCH@_linux_DEPENDENCIES = Makefile

lib_vgpreload_undefgrind_@ARCH@_linux_so_SHORTNAME = preload
lib_vgpreload_undefgrind_@ARCH@_linux_so_SOURCES = $(preload_sources)
lib_vgpreload_undefgrind_@ARCH@_linux_so_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/vgtool/preload/$(ARCH) $(VALGRIND_CPPFLAGS)
lib_vgpreload_undefgrind_@ARCH@_linux_so_CFLAGS = $(AM_CFLAGS) -fpic -fno-strict-aliasing -fno-builtin \
	-fno-omit-frame-pointer $(NO_FOLDING_CFLAGS)
lib_vgpreload_undefgrind_@ARCH@_linux_so_LDFLAGS = -shared -nodefaultlibs -Wl,-z,interpose,-z,initfirst \
	-Wl,--whole-archive,$(VALGRIND_ARCHIVES)/libreplacemalloc_toolpreload-@ARCH@-linux.a,--no-whole-archive

lib_undefgrind_describe_SHORTNAME = describe
lib_undefgrind_describe_SOURCES = $(describe_sources)
lib_undefgrind_describe_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/vgtool/describe -I$(srcdir)/vgtool/describe/arch/$(ARCH) \
	-I$(srcdir)/vgtool/tool $(patsubst -I%,-isystem %,$(DESCRIBE_CFLAGS))
lib_undefgrind_describe_LDADD = $(DESCRIBE_LIBS)

include_HEADERS = vgtool/include/undefgrind.h
EXTRA_DIST = COPYING LICENSE README.md docs examples scripts tests m4/list-sources pytest.ini
CLEANFILES =

dist-hook:
	find '$(distdir)' -name __pycache__ -prune -exec rm -rf {} +

include vgtool/launcher/launcher.am
include vgtool/python/python.am

# For scripts/lint: how each kind of source is compiled.
.PHONY: print-tool-flags print-preload-flags print-describe-flags
print-tool-flags:
	@echo $(DEFS) -I. $(lib_undefgrind_@ARCH@_linux_CPPFLAGS) $(lib_undefgrind_@ARCH@_linux_CFLAGS)
print-preload-flags:
	@echo $(DEFS) -I. $(lib_vgpreload_undefgrind_@ARCH@_linux_so_CPPFLAGS) $(lib_undefgrind_@ARCH@_linux_CFLAGS)
print-describe-flags:
	@echo $(DEFS) -I. $(lib_undefgrind_describe_CPPFLAGS) $(AM_CFLAGS)

# What scripts/run shows when it is given no program.
stats-example: examples/stats.cpp
	$(AM_V_GEN)$(CXX) -g $< -o $@
CLEANFILES += stats-example stats-example.log

# A quick check that the tool, its preload and the describer work together. scripts/test runs the whole suite.
check_example = -q --log-file=stats-example.log ./stats-example >/dev/null && \
	grep 'Stats::aggregate_sampling_time_ms' stats-example.log

check-local: stats-example
	./undefgrind-uninstalled $(check_example)

installcheck-local: stats-example
	'$(bindir)/undefgrind' $(check_example)
