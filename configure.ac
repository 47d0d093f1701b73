AC_PREREQ([2.69])
AC_INIT([libclfftw], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT
PKG_INSTALLDIR

# Libtool's version of both libraries. At a release, raise the revision. If a .sym file has changed,
# instead raise current and zero the revision; then raise the age if it only grew, or else zero it.
abi_current=0 abi_revision=0 abi_age=0
AC_SUBST([VERSION_INFO], [$abi_current:$abi_revision:$abi_age])
AC_SUBST([SO_NUMBER], [$((abi_current - abi_age))])
AC_DEFINE_UNQUOTED([SO_NUMBER], ["$SO_NUMBER"], [What follows .so. in the sonames.])
AC_SUBST([enable_shared])

PKG_CHECK_MODULES([OPENCL], [OpenCL])
saved_LIBS=$LIBS
LIBS=
AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([libclfftw needs dlopen])])
AC_SUBST([DL_LIBS], [$LIBS])
LIBS=$saved_LIBS

CLFFTW_MPI
CLFFTW_TEST_LIBRARIES
CLFFTW_BENCH_PEERS

AC_SUBST([AM_CPPFLAGS],
  ['-D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -I$(top_srcdir)/include -I$(top_srcdir)/lib $(OPENCL_CFLAGS)'])
AC_SUBST([AM_CFLAGS], ['-std=c11 -pthread -Wall -Wextra'])
# Keeps every test away from the user's kernel cache and wisdom.
AC_SUBST([LOG_COMPILER], ['env CLFFTW_CACHE_DIR=off CLFFTW_WISDOM='])

AC_CONFIG_FILES([Makefile lib/Makefile lib/host/Makefile compat/Makefile tools/Makefile
                 examples/Makefile tests/Makefile tests/engine/Makefile tests/host/Makefile
                 tests/cache/Makefile tests/compat/Makefile tests/oracle/Makefile])
AC_CONFIG_FILES([compat/fortran/Makefile tests/fortran/Makefile tests/buffers/Makefile
                 tests/safety/Makefile tests/fuzz/Makefile])
AC_CONFIG_FILES([compat/mpi/Makefile tests/mpi/Makefile])
AC_CONFIG_FILES([package/Makefile package/clfftw.pc package/clfftw-mpi.pc package/fftw3.pc
                 package/fftw3f.pc:package/fftw3.pc.in package/clfftw-config.cmake
                 package/clfftw-config-version.cmake])
AC_OUTPUT
