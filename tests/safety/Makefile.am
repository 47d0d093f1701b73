TESTS = test_safety programs
dist_check_SCRIPTS = programs
AM_TESTS_ENVIRONMENT = export srcdir='$(abs_srcdir)' top_builddir='$(abs_top_builddir)' \
	LOCPATH='$(abs_builddir)';

check_PROGRAMS = test_safety lifelong loader
check_LTLIBRARIES = lifelong_plugin.la
check_DATA = comma/LC_NUMERIC

test_safety_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/compat
test_safety_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS) $(ORACLE_CFLAGS) -I$(top_srcdir)/tests/oracle
test_safety_LDFLAGS = -Wl,@wrapped
test_safety_LDADD = ../oracle/libjudge.la ../../compat/libapi.la $(CHECK_STATIC_LIBS) $(DL_LIBS)
EXTRA_test_safety_DEPENDENCIES = wrapped
test_safety_SOURCES = \
	faults.c faults.h \
	layer_memory.c \
	layer_opencl.c layer.h \
	main.c suites.h \
	rig.c rig.h \
	test_execute_faults.c \
	test_fork.c \
	test_plan_faults.c \
	test_process.c \
	test_stand_ins.c \
	test_weak.c

# Every OpenCL function that the library calls is wrapped, so one that the layer lacks fails to link.
wrapped: ../../compat/libapi.la Makefile
	$(AM_V_GEN){ $(NM) -u ../../compat/.libs/libapi.a | $(GREP) -o ' cl[A-Z].*'; \
	  printf ' %s\n' malloc calloc reallocarray posix_memalign strdup asprintf free \
	    abort dlopen statvfs clf_device_wins clf_any_device_could_win; } | $(SED) 's/^ /--wrap=/' > $@

comma/LC_NUMERIC:
	$(AM_V_GEN)localedef -i de_DE -f ISO-8859-1 ./comma

# A program that transforms at every stage of its life, and the same as a plugin.
lifelong_SOURCES = lifelong.c
lifelong_LDADD = ../../compat/libclfftw.la $(OPENCL_LIBS) -lm
lifelong_plugin_la_SOURCES = lifelong.c
lifelong_plugin_la_CFLAGS = $(AM_CFLAGS)
lifelong_plugin_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)
lifelong_plugin_la_LIBADD = $(lifelong_LDADD)
loader_SOURCES = loader.c
loader_LDADD = $(DL_LIBS)

CLEANFILES = wrapped
clean-local:
	rm -rf comma
