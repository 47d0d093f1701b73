# How other projects' builds find the library.
pkgconfig_DATA = clfftw.pc
if HAVE_MPI
pkgconfig_DATA += clfftw-mpi.pc
endif

# Outside pkg-config's path, so that only a build that opts in gets these instead of FFTW's.
fftw_pkgconfigdir = $(libdir)/clfftw/pkgconfig
fftw_pkgconfig_DATA = fftw3.pc fftw3f.pc

cmakedir = $(libdir)/cmake/clfftw
cmake_DATA = clfftw-config.cmake clfftw-config-version.cmake
