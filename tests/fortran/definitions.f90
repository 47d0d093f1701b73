! The data that both programs transform, and the transforms by their definitions. The script
! `programs` makes the single-precision programs by changing `wp` and the prefixes.
module definitions
  use, intrinsic :: iso_c_binding
  implicit none
  integer, parameter :: wp = c_double, dp = kind(1d0)
  ! The lengths differ, and differ from `half`, so that any swap of axes shows.
  integer, parameter :: nx = 8, ny = 4, nz = 3, half = nx/2 + 1
  integer, parameter :: n(3) = [nx, ny, nz], n_half(3) = [half, ny, nz]
  integer, parameter :: points = nx*ny*nz, half_points = half*ny*nz
  ! Along x, y and z, `trigonometric` is a DCT-II, a DST-I and a DHT.
  integer, parameter :: forward = -1, backward = 1, trigonometric = 0
  integer :: passed = 0, failed = 0

contains

  ! The same values each time.
  pure function samples()
    complex(wp) :: samples(points)
    integer :: i
    samples = [(cmplx(sin(real(i*i, dp)), cos(real(i*i*i, dp)), wp), i = 1, points)]
  end function

  pure function real_samples()
    complex(wp) :: real_samples(points)
    real_samples = real(samples())
  end function

  pure complex(dp) function weight(transform, axis, j, k)
    integer, intent(in) :: transform, axis, j, k
    real(dp), parameter :: pi = acos(-1d0)
    real(dp) :: angle
    angle = 2*pi*j*k/n(axis)
    if (transform /= trigonometric) then
      weight = cmplx(cos(angle), transform*sin(angle), dp)
    else if (axis == 1) then
      weight = 2*cos(pi*(j + 0.5d0)*k/nx)
    else if (axis == 2) then
      weight = 2*sin(pi*(j + 1)*(k + 1)/(ny + 1))
    else
      weight = cos(angle) + sin(angle)
    end if
  end function

  ! Transforms the first `rank` axes of an nx by ny by nz array.
  pure function defined(transform, rank, x) result(y)
    integer, intent(in) :: transform, rank
    complex(wp), intent(in) :: x(points)
    complex(dp) :: y(points), before(points)
    integer :: axis, stride, i, j, k
    y = x
    do axis = 1, rank
      before = y
      stride = product(n(:axis - 1))
      do i = 1, points
        k = mod((i - 1)/stride, n(axis))
        y(i) = sum([(weight(transform, axis, j, k)*before(i + (j - k)*stride), j = 0, n(axis) - 1)])
      end do
    end do
  end function

  ! What r2c makes of the real samples.
  pure function half_spectrum(rank)
    integer, intent(in) :: rank
    complex(dp) :: half_spectrum(half_points), whole(nx, ny, nz)
    whole = reshape(defined(forward, rank, real_samples()), n)
    half_spectrum = reshape(whole(:half, :, :), [half_points])
  end function

  subroutine check(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds
    if (holds) then
      passed = passed + 1
    else
      failed = failed + 1
      print *, 'WRONG: ', what
    end if
  end subroutine

  ! Judges as many elements as `got` has.
  subroutine compare(what, got, expected)
    character(*), intent(in) :: what
    complex(wp), intent(in) :: got(:)
    complex(dp), intent(in) :: expected(:)
    real(dp) :: tolerance
    tolerance = 50*epsilon(1.0_wp)*maxval(abs(expected))
    call check(what, all(abs(got - expected(:size(got))) <= tolerance))
  end subroutine

  subroutine finish()
    print '(i0, " passed, ", i0, " failed")', passed, failed
    if (failed > 0) error stop 1
  end subroutine
end module
