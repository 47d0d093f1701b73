SUBDIRS = engine host .
