! Calls every Fortran 77 subroutine.
module legacy_wisdom
  implicit none
  character(100000) :: text
  integer :: length = 0

contains

  subroutine write_letter(letter, written)
    character, intent(in) :: letter
    integer, intent(inout) :: written
    written = written + 1
    text(written:written) = letter
  end subroutine

  subroutine read_letter(code, taken)
    integer, intent(out) :: code
    integer, intent(inout) :: taken
    taken = taken + 1
    code = -1
    if (taken <= length) code = ichar(text(taken:taken))
  end subroutine
end module

program legacy
  use definitions
  use legacy_wisdom
  implicit none
  include 'fftw3.f'
  integer, parameter :: flags = FFTW_ESTIMATE + FFTW_UNALIGNED
  integer, parameter :: kinds(3) = [FFTW_REDFT10, FFTW_RODFT00, FFTW_DHT]
  ! For the guru planners: a plane's axes from the slowest, and a loop over the planes.
  integer, parameter :: plane(2) = [ny, nx], strides(2) = [nx, 1], half_strides(2) = [half, 1]
  integer, parameter :: planes(1) = nz, gap(1) = nx*ny, half_gap(1) = half*ny
  integer(8) :: plan
  ! Volatile, since the plain execute changes arrays that it is not given.
  complex(wp), volatile :: z(points), w(points)
  real(wp) :: x(points), x_imag(points), y(points), y_imag(points)

  call complex_plans()
  call r2c_plans()
  call c2r_plans()
  call r2r_plans()
  call split_plans()
  call refusals()
  call inspection()
  call wisdom()
  call threads()
  call finish()

contains

  ! Each of these four runs `plan`, which transforms `rank` axes and covers `extent`, and ends it.

  subroutine run_dft(what, sign, rank, extent)
    character(*), intent(in) :: what
    integer, intent(in) :: sign, rank, extent
    z = samples()
    w = 0
    call dfftw_execute_dft(plan, z, w)
    call compare(what, w(:product(n(:extent))), defined(sign, rank, samples()))
    call dfftw_destroy_plan(plan)
  end subroutine

  subroutine run_r2c(what, rank, extent)
    character(*), intent(in) :: what
    integer, intent(in) :: rank, extent
    x = real(samples())
    w = 0
    call dfftw_execute_dft_r2c(plan, x, w)
    call compare(what, w(:product(n_half(:extent))), half_spectrum(rank))
    call dfftw_destroy_plan(plan)
  end subroutine

  subroutine run_c2r(what, rank, extent)
    character(*), intent(in) :: what
    integer, intent(in) :: rank, extent
    z(:half_points) = cmplx(half_spectrum(rank)/product(n(:rank)), kind=wp)
    y = 0
    call dfftw_execute_dft_c2r(plan, z, y)
    call compare(what, cmplx(y(:product(n(:extent))), kind=wp), cmplx(real_samples(), kind=dp))
    call dfftw_destroy_plan(plan)
  end subroutine

  subroutine run_r2r(what, rank, extent)
    character(*), intent(in) :: what
    integer, intent(in) :: rank, extent
    x = real(samples())
    y = 0
    call dfftw_execute_r2r(plan, x, y)
    call compare(what, cmplx(y(:product(n(:extent))), kind=wp), &
                 defined(trigonometric, rank, real_samples()))
    call dfftw_destroy_plan(plan)
  end subroutine

  subroutine complex_plans()
    call dfftw_plan_dft_1d(plan, nx, z, w, FFTW_BACKWARD, flags)
    z = samples()
    call dfftw_execute(plan)
    call compare('execute', w(:nx), defined(backward, 1, samples()))
    call run_dft('dft_1d', backward, 1, 1)
    call dfftw_plan_dft_2d(plan, nx, ny, z, w, FFTW_FORWARD, flags)
    call run_dft('dft_2d', forward, 2, 2)
    call dfftw_plan_dft_3d(plan, nx, ny, nz, z, w, FFTW_FORWARD, flags)
    call run_dft('dft_3d', forward, 3, 3)
    call dfftw_plan_dft(plan, 3, n, z, w, FFTW_FORWARD, flags)
    call run_dft('dft', forward, 3, 3)
    call dfftw_plan_many_dft(plan, 2, n, nz, z, n, 1, nx*ny, w, n, 1, nx*ny, FFTW_FORWARD, flags)
    call run_dft('many_dft', forward, 2, 3)
    call dfftw_plan_guru_dft(plan, 2, plane, strides, strides, 1, planes, gap, gap, z, w, &
                             FFTW_FORWARD, flags)
    call run_dft('guru_dft', forward, 2, 3)
  end subroutine

  subroutine r2c_plans()
    call dfftw_plan_dft_r2c_1d(plan, nx, x, w, flags)
    call run_r2c('r2c_1d', 1, 1)
    call dfftw_plan_dft_r2c_2d(plan, nx, ny, x, w, flags)
    call run_r2c('r2c_2d', 2, 2)
    call dfftw_plan_dft_r2c_3d(plan, nx, ny, nz, x, w, flags)
    call run_r2c('r2c_3d', 3, 3)
    call dfftw_plan_dft_r2c(plan, 3, n, x, w, flags)
    call run_r2c('r2c', 3, 3)
    call dfftw_plan_many_dft_r2c(plan, 2, n, nz, x, n, 1, nx*ny, w, n_half, 1, half*ny, flags)
    call run_r2c('many_r2c', 2, 3)
    call dfftw_plan_guru_dft_r2c(plan, 2, plane, strides, half_strides, 1, planes, gap, half_gap, &
                                 x, w, flags)
    call run_r2c('guru_r2c', 2, 3)
  end subroutine

  subroutine c2r_plans()
    call dfftw_plan_dft_c2r_1d(plan, nx, z, y, flags)
    call run_c2r('c2r_1d', 1, 1)
    call dfftw_plan_dft_c2r_2d(plan, nx, ny, z, y, flags)
    call run_c2r('c2r_2d', 2, 2)
    call dfftw_plan_dft_c2r_3d(plan, nx, ny, nz, z, y, flags)
    call run_c2r('c2r_3d', 3, 3)
    call dfftw_plan_dft_c2r(plan, 3, n, z, y, flags)
    call run_c2r('c2r', 3, 3)
    call dfftw_plan_many_dft_c2r(plan, 2, n, nz, z, n_half, 1, half*ny, y, n, 1, nx*ny, flags)
    call run_c2r('many_c2r', 2, 3)
    call dfftw_plan_guru_dft_c2r(plan, 2, plane, half_strides, strides, 1, planes, half_gap, gap, &
                                 z, y, flags)
    call run_c2r('guru_c2r', 2, 3)
  end subroutine

  subroutine r2r_plans()
    call dfftw_plan_r2r_1d(plan, nx, x, y, kinds(1), flags)
    call run_r2r('r2r_1d', 1, 1)
    call dfftw_plan_r2r_2d(plan, nx, ny, x, y, kinds(1), kinds(2), flags)
    call run_r2r('r2r_2d', 2, 2)
    call dfftw_plan_r2r_3d(plan, nx, ny, nz, x, y, kinds(1), kinds(2), kinds(3), flags)
    call run_r2r('r2r_3d', 3, 3)
    call dfftw_plan_r2r(plan, 3, n, x, y, kinds, flags)
    call run_r2r('r2r', 3, 3)
    call dfftw_plan_many_r2r(plan, 2, n, nz, x, n, 1, nx*ny, y, n, 1, nx*ny, kinds, flags)
    call run_r2r('many_r2r', 2, 3)
    ! The kinds run opposite to the axes here, as FFTW documents.
    call dfftw_plan_guru_r2r(plan, 2, plane, strides, strides, 1, planes, gap, gap, x, y, kinds, &
                             flags)
    call run_r2r('guru_r2r', 2, 3)
  end subroutine

  subroutine split_plans()
    call dfftw_plan_guru_split_dft(plan, 2, plane, strides, strides, 1, planes, gap, gap, &
                                   x, x_imag, y, y_imag, flags)
    x = real(samples())
    x_imag = aimag(samples())
    call dfftw_execute_split_dft(plan, x, x_imag, y, y_imag)
    call compare('split_dft', cmplx(y, y_imag, wp), defined(forward, 2, samples()))
    call dfftw_destroy_plan(plan)

    call dfftw_plan_guru_split_dft_r2c(plan, 2, plane, strides, half_strides, 1, planes, gap, &
                                       half_gap, x, y, y_imag, flags)
    call dfftw_execute_split_dft_r2c(plan, x, y, y_imag)
    call compare('split_r2c', cmplx(y(:half_points), y_imag(:half_points), wp), half_spectrum(2))
    call dfftw_destroy_plan(plan)

    call dfftw_plan_guru_split_dft_c2r(plan, 2, plane, half_strides, strides, 1, planes, &
                                       half_gap, gap, y, y_imag, x, flags)
    call dfftw_execute_split_dft_c2r(plan, y, y_imag, x)
    call compare('split_c2r', cmplx(x/(nx*ny), kind=wp), cmplx(real_samples(), kind=dp))
    call dfftw_destroy_plan(plan)
  end subroutine

  subroutine refusals()
    call dfftw_plan_dft_1d(plan, 0, z, w, FFTW_FORWARD, flags)
    call check('a length of 0 is refused', plan == 0)
    plan = 1
    call dfftw_plan_dft(plan, -1, n, z, w, FFTW_FORWARD, flags)
    call check('a negative rank is refused', plan == 0)
    plan = 1
    call dfftw_plan_guru_r2r(plan, 2, plane, strides, strides, -1, planes, gap, gap, x, y, kinds, &
                             flags)
    call check('a negative loop rank is refused', plan == 0)
  end subroutine

  subroutine inspection()
    real(dp) :: counts(3), cost
    call dfftw_set_timelimit(10d0)
    call dfftw_plan_dft_2d(plan, nx, ny, z, w, FFTW_FORWARD, flags)
    call dfftw_print_plan(plan)
    print *
    counts = -1
    call dfftw_flops(plan, counts(1), counts(2), counts(3))
    call check('flops', all(counts >= 0) .and. sum(counts) > 0)
    cost = -1
    call dfftw_cost(cost, plan)
    call check('cost', cost >= 0)
    cost = -1
    call dfftw_estimate_cost(cost, plan)
    call check('estimate_cost', cost > 0)
    call dfftw_destroy_plan(plan)
  end subroutine

  logical function plans(rigour)
    integer, intent(in) :: rigour
    call dfftw_plan_dft_1d(plan, nx, z, w, FFTW_BACKWARD, rigour)
    plans = plan /= 0
    call dfftw_destroy_plan(plan)
  end function

  subroutine wisdom()
    integer :: success, taken
    call check('measuring', plans(FFTW_MEASURE))
    call dfftw_export_wisdom(write_letter, length)
    call dfftw_forget_wisdom()
    call check('forget_wisdom', .not. plans(FFTW_WISDOM_ONLY))
    taken = 0
    call dfftw_import_wisdom(success, read_letter, taken)
    call check('import_wisdom', success /= 0)
    call check('imported wisdom serves', plans(FFTW_WISDOM_ONLY))
    call dfftw_cleanup()
    call check('cleanup', .not. plans(FFTW_WISDOM_ONLY))

    taken = 0
    length = 10
    call dfftw_import_wisdom(success, read_letter, taken)
    call check('truncated wisdom is refused', success == 0)
    success = -1
    call dfftw_import_system_wisdom(success)
    call check('import_system_wisdom answers', success >= 0)
  end subroutine

  subroutine threads()
    integer :: answer
    answer = 0
    call dfftw_init_threads(answer)
    call check('init_threads', answer /= 0)
    call dfftw_plan_with_nthreads(3)
    call dfftw_planner_nthreads(answer)
    call check('planner_nthreads', answer == 3)
    call dfftw_plan_dft_3d(plan, nx, ny, nz, z, w, FFTW_FORWARD, flags)
    call run_dft('dft_3d with threads', forward, 3, 3)
    call dfftw_cleanup_threads()
  end subroutine
end program
