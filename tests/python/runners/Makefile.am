check_PROGRAMS = good bad
good_SOURCES = conn.c
bad_SOURCES = conn.c
bad_CPPFLAGS = -DFORGET
TESTS = $(check_PROGRAMS)
