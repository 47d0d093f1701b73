! Calls the C functions through fftw3.f03, with each way of passing an argument. The script
! `includes` compares all of the file's interfaces with FFTW's.
program modern
  use definitions
  implicit none
  include 'fftw3.f03'
  type(c_ptr) :: plan
  complex(wp) :: z(points), w(points)
  real(wp) :: x(points), y(points)

  call by_keyword()
  call in_allocated_memory()
  call guru()
  call wisdom()
  call finish()

contains

  subroutine by_keyword()
    real(c_double) :: additions, multiplications, fused
    call check('init_threads', fftw_init_threads() /= 0)
    call fftw_plan_with_nthreads(nthreads=2)
    call check('planner_nthreads', fftw_planner_nthreads() == 2)
    plan = fftw_plan_dft_3d(n2=nx, n1=ny, n0=nz, in=z, out=w, sign=FFTW_FORWARD, &
                            flags=FFTW_ESTIMATE)
    z = samples()
    call fftw_execute_dft(p=plan, in=z, out=w)
    call compare('dft_3d', w, defined(forward, 3, samples()))
    call fftw_flops(plan, add=additions, mul=multiplications, fmas=fused)
    call check('flops', additions + multiplications + fused > 0)
    call fftw_destroy_plan(plan)
  end subroutine

  subroutine in_allocated_memory()
    type(c_ptr) :: memory
    real(wp), pointer :: padded(:, :, :)
    complex(wp), pointer :: spectrum(:)
    memory = fftw_alloc_complex(int(half_points, c_size_t))
    call c_f_pointer(memory, padded, [2*half, ny, nz])
    call c_f_pointer(memory, spectrum, [half_points])
    call check('alignment_of', fftw_alignment_of(padded) == 0)
    plan = fftw_plan_dft_r2c(3, [nz, ny, nx], padded, spectrum, FFTW_ESTIMATE)
    padded(:nx, :, :) = reshape(real(samples()), n)
    call fftw_execute_dft_r2c(plan, padded, spectrum)
    call compare('r2c in place', spectrum, half_spectrum(3))
    call fftw_destroy_plan(plan)
    call fftw_free(memory)
  end subroutine

  subroutine guru()
    integer(C_FFTW_R2R_KIND), parameter :: kinds(2) = [FFTW_RODFT00, FFTW_REDFT10]
    plan = fftw_plan_guru64_r2r(2, [fftw_iodim64(ny, nx, nx), fftw_iodim64(nx, 1, 1)], &
                                1, [fftw_iodim64(nz, nx*ny, nx*ny)], x, y, kinds, FFTW_ESTIMATE)
    x = real(samples())
    call fftw_execute_r2r(plan, x, y)
    call compare('guru64_r2r', cmplx(y, kind=wp), defined(trigonometric, 2, real_samples()))
    call fftw_destroy_plan(plan)

    plan = fftw_plan_guru_dft(1, [fftw_iodim(n=nx, is=1, os=1)], 1, [fftw_iodim(ny*nz, nx, nx)], &
                              z, w, FFTW_BACKWARD, FFTW_ESTIMATE)
    z = samples()
    call fftw_execute_dft(plan, z, w)
    call compare('guru_dft', w, defined(backward, 1, samples()))
    call fftw_destroy_plan(plan)
  end subroutine

  logical function plans(rigour)
    integer(c_int), intent(in) :: rigour
    plan = fftw_plan_dft_1d(nx, z, w, FFTW_BACKWARD, rigour)
    plans = c_associated(plan)
    call fftw_destroy_plan(plan)
  end function

  subroutine wisdom()
    character(*), parameter :: path = 'wisdom.txt'//c_null_char
    call check('measuring', plans(FFTW_MEASURE))
    call check('export_wisdom_to_filename', fftw_export_wisdom_to_filename(path) /= 0)
    call fftw_forget_wisdom()
    call check('forget_wisdom', .not. plans(FFTW_WISDOM_ONLY))
    call check('import_wisdom_from_filename', fftw_import_wisdom_from_filename(path) /= 0)
    call check('imported wisdom serves', plans(FFTW_WISDOM_ONLY))
  end subroutine
end program
