check_PROGRAMS = test_engine
TESTS = $(check_PROGRAMS)

test_engine_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
test_engine_LDADD = ../../lib/libengine.la $(CHECK_LIBS)
test_engine_SOURCES = \
	cache.c \
	main.c \
	planner.c \
	problem.c \
	recipe.c \
	source.c \
	suites.h \
	tables.c
