! The radius of gyration, as a command: rg-fortran INPUT OUTPUT
program rg
  use iso_fortran_env, only: int64, real64
  implicit none
  character(4096) :: path
  integer(int64) :: head(2), n, axes, weights, before, after
  real(real64), allocatable :: xyz(:, :), masses(:)
  real(real64) :: answer
  integer :: file

  call get_command_argument(1, path)
  open (newunit=file, file=path, access="stream", action="read")
  read (file) head, n, axes
  allocate (xyz(axes, n))  ! the last extent runs fastest, so Fortran takes them in reverse
  read (file) xyz, head, weights
  allocate (masses(weights))
  read (file) masses
  if (weights /= n .or. .not. sum(masses) > 0) stop 65

  call system_clock(before)  ! gfortran counts nanoseconds in an 8-byte integer
  masses = masses / sum(masses)
  xyz = xyz - spread(xyz(:, maxloc(masses, 1)), 2, n)
  xyz = xyz - spread(matmul(xyz, masses), 2, n)
  answer = sqrt(dot_product(sum(xyz**2, 1), masses))
  call system_clock(after)

  call get_command_argument(2, path)
  open (newunit=file, file=path, access="stream", action="write")
  write (file) 1_int64, 0_int64, answer, before, after
end program
