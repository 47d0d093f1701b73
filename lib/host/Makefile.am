noinst_LTLIBRARIES = libhost.la
libhost_la_LIBADD = $(OPENCL_LIBS) -lm
libhost_la_SOURCES = \
	choice.c choice.h \
	crew.c crew.h \
	guard.c guard.h \
	host.c host.h \
	inventory.c inventory.h \
	manager.c manager.h \
	packing.c packing.h \
	pool.c pool.h \
	probe.c probe.h \
	regions.c regions.h \
	settings.c settings.h \
	slicing.c slicing.h \
	stage.c stage.h \
	stream.c stream.h \
	transfer.c transfer.h \
	workspace.c workspace.h \
	wrap.c wrap.h
