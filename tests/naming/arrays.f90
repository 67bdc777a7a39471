! Fortran's arrays have declared bounds, and their first index runs fastest.
#define USE(value) if (value == 1) sink = sink + 1
module fields
  implicit none
  integer, volatile :: sink = 0
  type cell
    integer :: mass
    integer :: speed(0:2)
  end type
  type mesh
    integer :: level
    integer, allocatable :: depth(:, :)
  end type
  type(cell), allocatable :: cells(:)
  type(mesh), allocatable :: meshes(:)
  interface
    subroutine escape(memory) bind(c, name="getpid")
      type(*) :: memory(*)
    end subroutine
  end interface
contains
  subroutine local_array()
    integer :: before(4), flux(3, 4), halo(-1:2, 0:3)
    before = 1
    call escape(before); call escape(flux); call escape(halo)
    USE(flux(3, 2)) ! // variable=flux path=(3,2) index=3,2 size=48 type=integer(kind=4)(3,4)
    USE(halo(-1, 2)) ! // variable=halo path=(-1,2) index=-1,2 size=64
  end subroutine

  subroutine derived_type()
    type(cell) :: few(2)
    few%mass = 1
    call escape(few)
    USE(few(2)%speed(1)) ! // variable=few path=(2)%speed(1) field=cell::speed index=2,1 size=32
  end subroutine

  subroutine module_allocatable(n)
    integer, intent(in) :: n
    allocate(cells(0:n))
    call escape(cells)
    USE(cells(3)%mass) ! // variable=cells path=(3)%mass index=3 size=80
  end subroutine

  subroutine look(view)
    integer, intent(in) :: view(:, :)
    USE(view(2, 3)) ! // variable=grid path=(3,1) index=3,1
  end subroutine

  subroutine assumed_shape(n)
    integer, intent(in) :: n
    integer, allocatable :: grid(:, :)
    allocate(grid(2:4, -1:n))
    call escape(grid)
    call look(grid)
  end subroutine

  subroutine component(n)
    integer, intent(in) :: n
    allocate(meshes(2))
    allocate(meshes(2)%depth(n, n + 1:7))
    call escape(meshes(2)%depth)
    USE(meshes(2)%depth(4, 6)) ! // variable=any path=(4,6) index=4,6
  end subroutine

  subroutine automatic(n)
    integer, intent(in) :: n
    integer :: work(0:n)
    call escape(work)
    USE(work(2)) ! // variable=work path=(2) index=2
  end subroutine
end module

program main
  use fields
  integer :: n
  n = 4 + command_argument_count()
  call local_array()
  call derived_type()
  call module_allocatable(n)
  call assumed_shape(n)
  call component(n)
  call automatic(n)
end program
