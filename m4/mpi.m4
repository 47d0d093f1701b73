# CLFFTW_MPI
# ----------
# Finds MPI 3 for libclfftw_mpi, and sets MPI_CFLAGS, MPI_LIBS and the conditional HAVE_MPI. The core
# library must not link MPI, so this takes the flags from mpicc and does not compile with it.
AC_DEFUN([CLFFTW_MPI], [
  AC_ARG_WITH([mpi],
    [AS_HELP_STRING([--without-mpi], [do not build libclfftw_mpi even if MPI is found])],
    [], [with_mpi=check])
  AC_ARG_VAR([MPICC], [the MPI compiler wrapper to take flags from @<:@mpicc@:>@])
  AC_ARG_VAR([MPI_CFLAGS], [compiler flags for MPI, overriding MPICC])
  AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, overriding MPICC])

  have_mpi=no
  AS_IF([test "x$with_mpi" != xno], [
    AS_IF([test -z "$MPI_CFLAGS$MPI_LIBS"], [
      for word in $(${MPICC:-mpicc} -show 2>/dev/null); do
        AS_CASE([$word],
          [-I*|-D*], [MPI_CFLAGS="$MPI_CFLAGS $word"],
          [-L*|-l*|-Wl,*], [MPI_LIBS="$MPI_LIBS $word"])
      done
    ])
    clfftw_saved_CPPFLAGS=$CPPFLAGS clfftw_saved_LIBS=$LIBS
    CPPFLAGS="$CPPFLAGS $MPI_CFLAGS" LIBS="$MPI_LIBS $LIBS"
    AC_MSG_CHECKING([for MPI 3])
    AC_LINK_IFELSE(
      [AC_LANG_PROGRAM([[#include <mpi.h>]],
        [[return MPI_Type_create_hindexed_block(0, 0, 0, MPI_BYTE, 0);]])],
      [have_mpi=yes])
    AC_MSG_RESULT([$have_mpi])
    CPPFLAGS=$clfftw_saved_CPPFLAGS LIBS=$clfftw_saved_LIBS
    AS_IF([test "x$with_mpi$have_mpi" = xyesno],
      [AC_MSG_ERROR([--with-mpi needs MPI 3; install libopenmpi-dev, or set MPICC])])
  ])
  AC_SUBST([have_mpi])
  AM_CONDITIONAL([HAVE_MPI], [test $have_mpi = yes])
])
