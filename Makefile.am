ACLOCAL_AMFLAGS = -I m4
SUBDIRS = lib compat examples tools package tests

include_HEADERS = include/clfftw.h
clfftwincludedir = $(includedir)/clfftw
clfftwinclude_HEADERS = include/clfftw/fftw3.h
if HAVE_MPI
clfftwinclude_HEADERS += include/clfftw/fftw3-mpi.h
endif

EXTRA_DIST = README.md docs scripts

.PHONY: check-long
check-long:
	CLFFTW_TEST_DEPTH=$${CLFFTW_TEST_DEPTH:-2} $(MAKE) $(AM_MAKEFLAGS) check
