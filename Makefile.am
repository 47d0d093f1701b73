ACLOCAL_AMFLAGS = -I m4
SUBDIRS = lib compat examples tools package tests

include_HEADERS = include/clfftw.h
clfftwincludedir = $(includedir)/clfftw
clfftwinclude_HEADERS = include/clfftw/fftw3.h
if HAVE_MPI
clfftwinclude_HEADERS += include/clfftw/fftw3-mpi.h
endif

# These keep their folders, so that the links between them work.
nobase_dist_doc_DATA = \
	README \
	docs/bandwidth.svg docs/benchmark.md docs/design.md docs/device-buffers.md \
	docs/fftw-differences.md docs/fortran.md docs/from-clfft-and-cufft.md docs/host-arrays.md \
	docs/installing.md docs/kernel-cache.md docs/mpi.md docs/performance.md docs/planning.md \
	docs/preload.md docs/routing.md docs/safety.md docs/settings.md docs/testing.md \
	docs/troubleshooting.md docs/wisdom.md \
	examples/blur_2d.c examples/convolution.c examples/device_buffers.c examples/heat_mpi.c \
	examples/opencl.h examples/poisson_3d.c examples/report.h examples/spectrogram.c \
	examples/spectrum_1d.c

EXTRA_DIST = README.md scripts

.PHONY: check-long
check-long:
	CLFFTW_TEST_DEPTH=$${CLFFTW_TEST_DEPTH:-2} $(MAKE) $(AM_MAKEFLAGS) check
