noinst_LTLIBRARIES = libfortran.la
AM_CPPFLAGS = @AM_CPPFLAGS@ -I$(top_srcdir)/compat
libfortran_la_SOURCES = \
	lists.c lists.h \
	subroutines.h subroutines_double.c subroutines_float.c

clfftwincludedir = $(includedir)/clfftw
nodist_clfftwinclude_HEADERS = fftw3.f fftw3.f03
if HAVE_MPI
nodist_clfftwinclude_HEADERS += fftw3-mpi.f03
endif
CLEANFILES = $(nodist_clfftwinclude_HEADERS)
EXTRA_DIST = write-include

c_header = $(top_srcdir)/include/clfftw/fftw3.h
fftw3.f fftw3.f03: $(srcdir)/write-include $(c_header)
	$(AM_V_GEN)$(SHELL) $(srcdir)/write-include $@ $(c_header) >$@.tmp && mv $@.tmp $@

mpi_header = $(top_srcdir)/include/clfftw/fftw3-mpi.h
fftw3-mpi.f03: $(srcdir)/write-include $(mpi_header)
	$(AM_V_GEN)$(SHELL) $(srcdir)/write-include $@ $(mpi_header) >$@.tmp && mv $@.tmp $@
