# CLFFTW_BENCH_PEERS
# ------------------
# What clfftw-bench needs to reach its peers. It loads FFTW and the CUDA libraries at run time;
# VkFFT is a header, so it is compiled in if it is there. Sets HAVE_VKFFT.
AC_DEFUN([CLFFTW_BENCH_PEERS], [
  AC_ARG_WITH([vkfft],
    [AS_HELP_STRING([--without-vkfft], [leave VkFFT out of clfftw-bench even if it is found])],
    [], [with_vkfft=check])
  AS_IF([test "x$with_vkfft" != xno], [
    clfftw_saved_CPPFLAGS=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS $OPENCL_CFLAGS -DCL_TARGET_OPENCL_VERSION=120"
    AC_CHECK_HEADER([vkFFT.h],
      [AC_DEFINE([HAVE_VKFFT], [1], [Define to 1 to time VkFFT in clfftw-bench.])],
      [AS_IF([test "x$with_vkfft" = xyes],
        [AC_MSG_ERROR([--with-vkfft needs vkFFT.h, which Debian ships in libvkfft-dev])])],
      [[#define VKFFT_BACKEND 3]])
    CPPFLAGS=$clfftw_saved_CPPFLAGS
  ])
])
