# The first three are FFTW programs as they stand. The others use <clfftw.h>.
AM_CPPFLAGS = -I$(top_srcdir)/include/clfftw -I$(top_srcdir)/include $(OPENCL_CFLAGS)
LDADD = ../compat/libclfftw.la $(OPENCL_LIBS) -lm

noinst_PROGRAMS = spectrum_1d blur_2d poisson_3d device_buffers convolution spectrogram
noinst_HEADERS = opencl.h report.h

TESTS = $(noinst_PROGRAMS)
AM_TESTS_ENVIRONMENT = export CLFFTW_ROUTE=device;
