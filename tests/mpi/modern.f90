! A Fortran 2003 program on a communicator that is not the world: a plane wave must give one peak.
program modern
  use, intrinsic :: iso_c_binding
  implicit none
  include 'mpif.h'
  include 'fftw3-mpi.f03'
  integer, parameter :: wp = c_double
  integer(c_intptr_t), parameter :: nx = 6, ny = 10, kx = 2, ky = 7
  real(wp), parameter :: two_pi = 8 * atan(1.0_wp)
  integer(c_intptr_t) :: elements, y_count, y_start, x_count, x_start, x, y
  complex(wp), pointer :: wave(:, :), spectrum(:, :)
  type(c_ptr) :: memory, plan
  integer :: rank, reversed, status

  call mpi_init(status)
  call mpi_comm_rank(mpi_comm_world, rank, status)
  call mpi_comm_split(mpi_comm_world, 0, -rank, reversed, status)
  call mpi_comm_rank(reversed, rank, status)
  call fftw_mpi_init()

  elements = fftw_mpi_local_size_2d_transposed(ny, nx, reversed, y_count, y_start, x_count, x_start)
  if ((rank == 0) .neqv. (y_start == 0)) stop 1
  memory = fftw_alloc_complex(int(elements, c_size_t))
  call c_f_pointer(memory, wave, [nx, y_count])
  call c_f_pointer(memory, spectrum, [ny, x_count])
  plan = fftw_mpi_plan_dft_2d(ny, nx, wave, spectrum, reversed, FFTW_FORWARD, &
                              ior(FFTW_ESTIMATE, FFTW_MPI_TRANSPOSED_OUT))
  if (.not. c_associated(plan)) stop 2

  do y = 0, y_count - 1
    do x = 0, nx - 1
      wave(x + 1, y + 1) = exp(cmplx(0, two_pi * (real(kx * x, wp) / nx + real(ky * (y_start + y), wp) / ny), wp))
    end do
  end do
  call fftw_mpi_execute_dft(plan, wave, spectrum)
  if (x_start <= kx .and. kx < x_start + x_count) then
    spectrum(ky + 1, kx - x_start + 1) = spectrum(ky + 1, kx - x_start + 1) - nx * ny
  end if
  if (.not. all(abs(spectrum) < 1e4 * epsilon(1.0_wp))) stop 3

  call fftw_mpi_gather_wisdom(reversed)
  call fftw_mpi_broadcast_wisdom(reversed)
  call fftw_destroy_plan(plan)
  call fftw_free(memory)
  call fftw_mpi_cleanup()
  call mpi_finalize(status)
end program
