lib_LTLIBRARIES = libclfftw.la
# nodelete: the library's threads and device outlive the dlclose of a plugin that loaded it.
libclfftw_la_LDFLAGS = -version-info 0:0:0 -no-undefined -export-symbols-regex '^fftwf?_' \
	-Wl,-z,nodelete
libclfftw_la_LIBADD = libapi.la
libclfftw_la_SOURCES =

# The C API, apart so that clfftw-bench can hold it however the library is configured.
noinst_LTLIBRARIES = libapi.la
libapi_la_LIBADD = ../lib/host/libhost.la ../lib/libengine.la
libapi_la_SOURCES = \
	allocate.c allocate.h \
	api_plan.c api_plan.h \
	call.h \
	layout.c layout.h \
	placement.c placement.h \
	wisdom.c wisdom.h \
	wrappers.h wrappers_double.c wrappers_float.c
