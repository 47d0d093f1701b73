SUBDIRS = . host

noinst_LTLIBRARIES = libengine.la
libengine_la_LIBADD = $(OPENCL_LIBS) -lm
libengine_la_SOURCES = \
	core/error.c core/error.h \
	core/problem.c core/problem.h \
	core/target.h \
	core/tensor.c core/tensor.h
