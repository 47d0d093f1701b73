# Holds the library and Check, so that it can be copied to a machine with only OpenCL.
check_PROGRAMS = test_buffers
dist_check_SCRIPTS = as-gpu
TESTS = $(check_PROGRAMS) as-gpu

test_buffers_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/compat
test_buffers_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
test_buffers_LDFLAGS = -Wl,--wrap=clBuildProgram,--wrap=clCreateBuffer,--wrap=clEnqueueNDRangeKernel \
	-Wl,--wrap=clGetEventInfo
test_buffers_LDADD = ../../compat/libapi.la $(CHECK_STATIC_LIBS)
test_buffers_SOURCES = \
	absurd.c \
	callbacks.c \
	convolution.c \
	main.c \
	objects.c \
	ordering.c \
	refusals.c \
	rig.c rig.h \
	transforms.c
