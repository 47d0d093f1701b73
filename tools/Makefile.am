bin_PROGRAMS = clfftw-bench clfftw-info clfftw-run clfftw-wisdom
dist_man_MANS = man/clfftw-bench.1 man/clfftw-info.1 man/clfftw-run.1 man/clfftw-wisdom.1

clfftw_info_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/compat
clfftw_info_LDADD = libprobe.la ../compat/libapi.la $(DL_LIBS)
clfftw_info_SOURCES = \
	bench/job_problem.c bench/job_problem.h \
	info/cache.c info/cache.h \
	info/devices.c info/devices.h \
	info/main.c \
	info/real_fftw.c info/real_fftw.h \
	info/self_test.c info/self_test.h

# Linked with the library so that the dynamic linker can say where that is, installed or not.
clfftw_run_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/compat
clfftw_run_LDADD = ../compat/libclfftw.la $(DL_LIBS)
clfftw_run_SOURCES = \
	run/main.c \
	run/program.c run/program.h \
	run/report.c run/report.h

clfftw_wisdom_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/compat
clfftw_wisdom_LDADD = ../compat/libapi.la
clfftw_wisdom_SOURCES = \
	wisdom/files.c wisdom/files.h \
	wisdom/main.c \
	wisdom/options.c wisdom/options.h \
	wisdom/syntax.c wisdom/syntax.h \
	wisdom/tune.c wisdom/tune.h

# The library is linked in statically, so that the program can be copied to another machine.
clfftw_bench_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/compat
clfftw_bench_LDADD = libprobe.la ../compat/libapi.la $(DL_LIBS)
clfftw_bench_SOURCES = \
	bench/main.c \
	bench/options.c bench/options.h \
	bench/parse.c bench/parse.h bench/suite.c bench/draw.c \
	bench/planning.c bench/planning.h \
	bench/planning_report.c bench/planning_report.h \
	bench/planning_trial.c bench/planning_trial.h \
	bench/fresh.c bench/fresh.h \
	bench/job_problem.c bench/job_problem.h \
	bench/numbers.c bench/numbers.h \
	bench/race.c bench/race.h \
	bench/report.c bench/report.h \
	bench/routing.c bench/routing.h \
	bench/timing.c bench/timing.h \
	bench/trial.c bench/trial.h \
	bench/contender.h bench/clfftw.c bench/copy.c bench/cufft.c bench/fftw.c bench/vkfft.c \
	bench/api.c bench/bus.c bench/ring.c \
	bench/echo.c bench/echo.h \
	bench/multiply.c bench/multiply.h \
	bench/cudart.c bench/cudart.h \
	bench/library.c bench/library.h \
	bench/opencl.c bench/opencl.h \
	bench/storage.c bench/storage.h

# Static too, which also lets it load FFTW's own MPI library.
if HAVE_MPI
bin_PROGRAMS += clfftw-bench-mpi
dist_man_MANS += man/clfftw-bench-mpi.1
clfftw_bench_mpi_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/compat -I$(top_srcdir)/compat/mpi \
	$(MPI_CFLAGS)
clfftw_bench_mpi_LDADD = ../compat/mpi/libdistributed.la ../compat/libapi.la $(DL_LIBS)
clfftw_bench_mpi_SOURCES = \
	bench/library.c bench/library.h \
	bench-mpi/contenders.c bench-mpi/contenders.h \
	bench-mpi/main.c \
	bench-mpi/options.c bench-mpi/options.h
endif

# What makes inputs and checks outputs, apart so that it can be tested.
noinst_LTLIBRARIES = libprobe.la
libprobe_la_LIBADD = -lm
libprobe_la_SOURCES = \
	bench/job.c bench/job.h \
	bench/noise.c bench/noise.h \
	bench/parallel.c bench/parallel.h \
	bench/probe.c bench/probe.h \
	bench/weights.c bench/weights.h

dist_check_SCRIPTS = test-bench.sh
TESTS = test-bench.sh

if CAN_TEST
check_PROGRAMS = test-probe
test_probe_SOURCES = test_probe.c
test_probe_LDADD = libprobe.la $(CHECK_LIBS)
test_probe_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
TESTS += test-probe
endif
