ACLOCAL_AMFLAGS = -I m4
SUBDIRS = lib compat tools examples tests
