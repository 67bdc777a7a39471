! Allocatable arrays, a derived type with padding, intrinsics and formatted output.
program heat
  implicit none
  type probe
    character(len=3) :: name
    real(8) :: value
  end type
  real(8), allocatable :: grid(:, :)
  type(probe) :: probes(2)
  integer :: step

  allocate(grid(40, 40))
  grid = 0
  grid(1, :) = 100
  do step = 1, 50
    grid(2:39, 2:39) = (grid(1:38, 2:39) + grid(3:40, 2:39) + grid(2:39, 1:38) + grid(2:39, 3:40)) / 4
  end do
  probes = [probe("mid", grid(5, 20)), probe("max", maxval(matmul(grid, transpose(grid))))]
  print '(A, F12.3)', probes
end program
