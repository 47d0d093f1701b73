check_PROGRAMS = test_engine
TESTS = $(check_PROGRAMS)

test_engine_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
test_engine_LDADD = ../../lib/libengine.la $(CHECK_LIBS)
test_engine_SOURCES = \
	main.c \
	planner.c \
	problem.c \
	source.c \
	suites.h \
	tables.c
