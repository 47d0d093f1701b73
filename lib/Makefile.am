SUBDIRS = . host

noinst_LTLIBRARIES = libengine.la
libengine_la_LIBADD = $(OPENCL_LIBS) -lm
libengine_la_SOURCES = \
	core/chirp.c core/chirp.h \
	core/effort.h \
	core/error.c core/error.h \
	core/factor.c core/factor.h \
	core/kernel.c core/kernel.h \
	core/pass.c core/pass.h \
	core/problem.c core/problem.h core/problem_text.c \
	core/roots.c core/roots.h \
	core/table.c core/table.h \
	core/target.h \
	core/tensor.c core/tensor.h \
	gen/butterfly.c \
	gen/emit.c gen/emit.h \
	gen/gpu.c \
	gen/maps.c \
	gen/source.c gen/source.h \
	gen/views.c \
	plan/axis.c \
	plan/builder.c plan/builder.h \
	plan/copy.c \
	plan/cost.c plan/cost.h \
	plan/exchange.c plan/exchange.h \
	plan/planner.c plan/planner.h \
	plan/real.c \
	plan/route.c \
	plan/shape.c plan/shape.h \
	cl/cache.c cl/cache.h \
	cl/device.c cl/device.h \
	cl/launch.c cl/launch.h \
	cl/local_probe.c cl/local_probe.h \
	cl/plan.c cl/plan.h \
	cl/program.c cl/program.h \
	cl/status.c cl/status.h
