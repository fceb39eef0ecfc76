! Where a host's array keeps its elements. Strides come from the addresses of neighbours, so a section is never copied,
! no element is touched, and nothing depends on the compiler's array descriptors.
module neutral_views
  use, intrinsic :: iso_c_binding
  use neutral_c_records, only: c_layout
  use neutral_interop, only: is_true
  implicit none
  private
  public :: view, view_of, slice_of, layout_of

  !> An array that is empty, or of another rank than 2 to 4, has no address.
  type :: view
    type(c_ptr) :: first = c_null_ptr
    integer :: rank = 0
    integer(c_int64_t) :: element_bytes = 1, extent(4) = 1, stride(4) = 0
  end type

  interface view_of
    module procedure view_of_reals, view_of_integers
  end interface

contains

  type(view) function view_of_reals(array) result(found)
    real(c_double), intent(in), target :: array(..)
    found = measured(shape(array, c_int64_t), storage_size(array))
    if (any(found%extent < 1)) return
    select rank (array)
    rank (2)
      call locate_reals_2(found, array, min(found%extent, 2_c_int64_t))
    rank (3)
      call locate_reals_3(found, array, min(found%extent, 2_c_int64_t))
    rank (4)
      call locate_reals_4(found, array, min(found%extent, 2_c_int64_t))
    end select
  end function

  type(view) function view_of_integers(array) result(found)
    integer(c_int32_t), intent(in), target :: array(..)
    found = measured(shape(array, c_int64_t), storage_size(array))
    if (any(found%extent < 1)) return
    select rank (array)
    rank (2)
      call locate_integers_2(found, array, min(found%extent, 2_c_int64_t))
    rank (3)
      call locate_integers_3(found, array, min(found%extent, 2_c_int64_t))
    end select
  end function

  type(view) function measured(extent, element_bits) result(found)
    integer(c_int64_t), intent(in) :: extent(:)
    integer, intent(in) :: element_bits
    found = view(rank=size(extent), element_bytes=element_bits/8)
    found%extent(:min(size(extent), 4)) = extent(:min(size(extent), 4))
  end function

  ! Each rank has a procedure of its own, where the bounds start at 1. Within `select rank`, gfortran misplaces those of
  ! an expression. `n` is the second index along each dimension, or the first if there is no other.

  subroutine locate_reals_2(found, a, n)
    type(view), intent(inout) :: found
    real(c_double), intent(in), target :: a(:, :)
    integer(c_int64_t), intent(in) :: n(4)
    call locate(found, [c_loc(a(1, 1)), c_loc(a(n(1), 1)), c_loc(a(1, n(2)))])
  end subroutine

  subroutine locate_reals_3(found, a, n)
    type(view), intent(inout) :: found
    real(c_double), intent(in), target :: a(:, :, :)
    integer(c_int64_t), intent(in) :: n(4)
    call locate(found, [c_loc(a(1, 1, 1)), c_loc(a(n(1), 1, 1)), c_loc(a(1, n(2), 1)), c_loc(a(1, 1, n(3)))])
  end subroutine

  subroutine locate_reals_4(found, a, n)
    type(view), intent(inout) :: found
    real(c_double), intent(in), target :: a(:, :, :, :)
    integer(c_int64_t), intent(in) :: n(4)
    call locate(found, [c_loc(a(1, 1, 1, 1)), c_loc(a(n(1), 1, 1, 1)), c_loc(a(1, n(2), 1, 1)), &
                        c_loc(a(1, 1, n(3), 1)), c_loc(a(1, 1, 1, n(4)))])
  end subroutine

  subroutine locate_integers_2(found, a, n)
    type(view), intent(inout) :: found
    integer(c_int32_t), intent(in), target :: a(:, :)
    integer(c_int64_t), intent(in) :: n(4)
    call locate(found, [c_loc(a(1, 1)), c_loc(a(n(1), 1)), c_loc(a(1, n(2)))])
  end subroutine

  subroutine locate_integers_3(found, a, n)
    type(view), intent(inout) :: found
    integer(c_int32_t), intent(in), target :: a(:, :, :)
    integer(c_int64_t), intent(in) :: n(4)
    call locate(found, [c_loc(a(1, 1, 1)), c_loc(a(n(1), 1, 1)), c_loc(a(1, n(2), 1)), c_loc(a(1, 1, n(3)))])
  end subroutine

  integer(c_intptr_t) function number_of(address)
    type(c_ptr), intent(in) :: address
    number_of = transfer(address, 0_c_intptr_t)
  end function

  !> From the address of the first element, and those of its neighbours.
  subroutine locate(found, addresses)
    type(view), intent(inout) :: found
    type(c_ptr), intent(in) :: addresses(0:)
    integer :: dim
    found%first = addresses(0)
    do dim = 1, found%rank
      found%stride(dim) = (number_of(addresses(dim)) - number_of(addresses(0)))/found%element_bytes
    end do
  end subroutine

  !> The part that has `index` along `dim`.
  type(view) function slice_of(whole, dim, index) result(part)
    type(view), intent(in) :: whole
    integer, intent(in) :: dim, index
    part = whole
    part%rank = whole%rank - 1
    part%extent(dim:) = [whole%extent(dim + 1:), 1_c_int64_t]
    part%stride(dim:) = [whole%stride(dim + 1:), 0_c_int64_t]
    if (.not. c_associated(whole%first)) return
    part%first = transfer(number_of(whole%first) + (index - 1)*whole%stride(dim)*whole%element_bytes, c_null_ptr)
  end function

  !> C checks the extents against the mesh.
  type(c_layout) function layout_of(array, ghosts, on_device) result(layout)
    type(view), intent(in) :: array
    integer, intent(in), optional :: ghosts
    logical, intent(in), optional :: on_device
    layout = c_layout(0, array%stride(:3), array%extent(:3), is_true(on_device))
    if (present(ghosts)) layout%ghosts = ghosts
    if (array%rank < 2 .or. array%rank > 3) layout%extent(3) = -1  ! which fits no mesh
  end function
end module
