ACLOCAL_AMFLAGS = -I m4
SUBDIRS = lib compat examples tools tests

include_HEADERS = include/clfftw.h
clfftwincludedir = $(includedir)/clfftw
clfftwinclude_HEADERS = include/clfftw/fftw3.h
pkgconfig_DATA = clfftw.pc
if HAVE_MPI
clfftwinclude_HEADERS += include/clfftw/fftw3-mpi.h
pkgconfig_DATA += clfftw-mpi.pc
endif

EXTRA_DIST = docs scripts

.PHONY: check-long
check-long:
	CLFFTW_TEST_DEPTH=$${CLFFTW_TEST_DEPTH:-2} $(MAKE) $(AM_MAKEFLAGS) check
