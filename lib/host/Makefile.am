noinst_LTLIBRARIES = libhost.la
libhost_la_LIBADD = $(OPENCL_LIBS) -lm
libhost_la_SOURCES = \
	bytes.h \
	crew.c crew.h \
	device_choice.c device_choice.h \
	failure.h \
	guard.c guard.h \
	host.c host.h \
	inventory.c inventory.h \
	manager.c manager.h \
	packing.c packing.h \
	pipeline.c pipeline.h \
	pins.c pins.h \
	pool.c pool.h \
	regions.c regions.h \
	seal.c seal.h \
	settings.c settings.h \
	slicing.c slicing.h \
	split.c split.h \
	staging.c staging.h \
	stream.c stream.h \
	sweeps.c sweeps.h \
	transfer.c transfer.h \
	ways.c ways.h \
	workspace.c workspace.h \
	wrap.c wrap.h \
	wrap_probe.c wrap_probe.h
