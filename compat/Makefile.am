SUBDIRS = fortran .
if HAVE_MPI
SUBDIRS += mpi
endif

lib_LTLIBRARIES = libclfftw.la
# nodelete: the library's threads and device outlive the dlclose of a plugin that loaded it.
# Bsymbolic-functions: the Fortran subroutines call our C functions, even where FFTW's come first.
libclfftw_la_LDFLAGS = -version-info $(VERSION_INFO) -no-undefined -export-symbols $(srcdir)/libclfftw.sym \
	-Wl,-z,nodelete -Wl,-Bsymbolic-functions
libclfftw_la_LIBADD = libapi.la fortran/libfortran.la
libclfftw_la_SOURCES =
EXTRA_libclfftw_la_DEPENDENCIES = libclfftw.sym
EXTRA_DIST = libclfftw.sym

# The C API, apart so that clfftw-bench can hold it however the library is configured.
noinst_LTLIBRARIES = libapi.la
libapi_la_LIBADD = ../lib/host/libhost.la ../lib/libengine.la $(DL_LIBS)
libapi_la_SOURCES = \
	allocate.c allocate.h \
	api_plan.c api_plan.h \
	axes.c axes.h \
	call.h \
	capacity.c capacity.h \
	delegate.c delegate.h \
	delegate_plan.c delegate_plan.h \
	device_plan.c device_plan.h \
	execute.c execute.h \
	extension/bridge.c \
	extension/convolution.c \
	extension/devices.c extension/devices.h \
	extension/enqueue.c \
	extension/filter.c extension/filter.h \
	extension/needs.c extension/needs.h \
	extension/pinning.c \
	extension/plan.c extension/plan.h \
	extension/request.c \
	extension/scratch.c extension/scratch.h \
	extension/status.c extension/status.h \
	extension/transforms.c \
	fftw_flaws.c fftw_flaws.h \
	fftw_library.c fftw_library.h \
	forks.c forks.h \
	inspect.c inspect.h \
	layered_plan.h \
	layout.c layout.h \
	placement.c placement.h \
	planning.c planning.h \
	route_model.c route_model.h \
	route_setting.c route_setting.h \
	routing.c routing.h \
	stand_in.c stand_in.h \
	stand_in_packed.c stand_in_packed.h \
	tally.c tally.h tally_table.h \
	tuning.c tuning.h \
	wisdom.c wisdom.h \
	wisdom_block.c wisdom_block.h \
	wisdom_entry.c wisdom_entry.h \
	wisdom_io.c wisdom_io.h \
	wisdom_setting.c wisdom_setting.h \
	wisdom_text.c wisdom_text.h \
	wrappers.h wrappers_transforms.h wrappers_double.c wrappers_float.c
