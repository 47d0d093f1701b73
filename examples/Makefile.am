# FFTW programs as they stand: only the include path and the library are ours.
AM_CPPFLAGS = -I$(top_srcdir)/include/clfftw
LDADD = ../compat/libclfftw.la -lm

noinst_PROGRAMS = spectrum_1d blur_2d poisson_3d
noinst_HEADERS = report.h

TESTS = $(noinst_PROGRAMS)
AM_TESTS_ENVIRONMENT = export CLFFTW_ROUTE=device;
