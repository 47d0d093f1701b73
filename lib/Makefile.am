SUBDIRS = . host

# Each line of a kernel's shared code becomes a C string.
EXTRA_DIST = gen/ahead.cl gen/cpu.cl gen/cpu_maps.cl gen/cpu_stages.cl gen/cpu_views.cl \
	gen/general.cl gen/lanes.cl gen/maps.cl gen/memory.cl gen/prelude.cl \
	gen/product.cl gen/sheaf.cl gen/views.cl
BUILT_SOURCES = $(EXTRA_DIST:.cl=.cl.inc)
CLEANFILES = $(BUILT_SOURCES)
SUFFIXES = .cl .cl.inc
.cl.cl.inc:
	$(AM_V_GEN)$(MKDIR_P) gen && $(SED) 's/[\\"]/\\&/g; s/.*/"&\\n",/' $< > $@

noinst_LTLIBRARIES = libengine.la libsystem.la

# Apart, because the MPI library holds it too.
libsystem_la_SOURCES = core/ranks.c core/ranks.h core/system.c core/system.h

libengine_la_LIBADD = libsystem.la $(OPENCL_LIBS) -lm
libengine_la_SOURCES = \
	core/effort.h \
	core/environment.c core/environment.h \
	core/error.c core/error.h \
	core/factor.c core/factor.h \
	core/hash.h \
	core/impulse.c core/impulse.h \
	core/kernel.c core/kernel.h \
	core/pass.c core/pass.h \
	core/problem.c core/problem.h core/problem_text.c \
	core/roots.c core/roots.h \
	core/spectra.c core/spectra.h \
	core/table.c core/table.h \
	core/target.h \
	core/tensor.c core/tensor.h \
	gen/butterfly.c \
	gen/callbacks.c \
	gen/emit.c gen/emit.h \
	gen/entry.c \
	gen/gpu.c \
	gen/source.c gen/source.h \
	gen/traits.c \
	plan/ahead.c plan/ahead.h \
	plan/axis.c \
	plan/builder.c plan/builder.h \
	plan/chain.c plan/chain.h \
	plan/copy.c \
	plan/cost.c plan/cost.h \
	plan/exchange.c plan/exchange.h \
	plan/filter.c \
	plan/general.c plan/general.h \
	plan/grouping.c \
	plan/lanes.c plan/lanes.h \
	plan/planner.c plan/planner.h \
	plan/reduce.c \
	plan/real.c \
	plan/recipe.c plan/recipe.h \
	plan/route.c \
	plan/shape.c plan/shape.h \
	cl/binaries.c cl/binaries.h \
	cl/cache.c cl/cache.h \
	cl/cache_folder.c cl/cache_folder.h \
	cl/device.c cl/device.h \
	cl/diagnose.c cl/diagnose.h \
	cl/disk_cache.c cl/disk_cache.h \
	cl/first_plan.c cl/first_plan.h \
	cl/known_answer.c cl/known_answer.h \
	cl/launch.c cl/launch.h \
	cl/lifetime.c cl/lifetime.h \
	cl/loaded.c cl/loaded.h \
	cl/nvidia.c cl/nvidia.h \
	cl/plan.c cl/plan.h \
	cl/planning.c cl/planning.h \
	cl/pocl.c cl/pocl.h \
	cl/program.c cl/program.h \
	cl/status.c cl/status.h \
	cl/stopwatch.c cl/stopwatch.h \
	cl/trials.c cl/trials.h \
	cl/trust.c cl/trust.h \
	cl/tune.c cl/tune.h
