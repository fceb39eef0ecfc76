! Passing text, optional values and errors between Fortran and C.
! No function here returns text of deferred length, since gfortran keeps that length in a variable that threads share.
module neutral_interop
  use, intrinsic :: iso_c_binding
  use neutral_types
  implicit none
  private
  public :: c_text, read_text, take_text, is_true, or_zero, counted_from_one, finish, finish_with, neutral_free

  interface
    subroutine neutral_free(result) bind(c)
      import :: c_ptr
      type(c_ptr), value :: result
    end subroutine
  end interface

contains

  !> Without its trailing blanks, and ended as C ends it.
  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_text
    c_text = trim(text)//c_null_char
  end function

  subroutine read_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(address) bind(c)
        import :: c_ptr, c_size_t
        type(c_ptr), value :: address
      end function
    end interface
    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    if (size(letters) > 0) text = transfer(letters, text)
  end subroutine

  !> Reads text that C has allocated, and releases it. Where there is none, it is empty.
  subroutine take_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    text = ""
    if (c_associated(address)) call read_text(address, text)
    call neutral_free(address)
  end subroutine

  pure logical(c_bool) function is_true(flag)
    logical, intent(in), optional :: flag
    is_true = .false.
    if (present(flag)) is_true = flag
  end function

  pure real(c_double) function or_zero(value)
    real(c_double), intent(in), optional :: value
    or_zero = 0
    if (present(value)) or_zero = value
  end function

  elemental type(neutral_particle) function counted_from_one(particle) result(counted)
    type(neutral_particle), intent(in) :: particle
    counted = particle
    counted%cell = particle%cell + 1
    counted%batch = particle%batch + 1
  end function

  !> Ends a call as `allocate` ends: an error goes to `stat` and `errmsg`, and without `stat` it stops the program.
  subroutine finish_with(status, message, stat, errmsg)
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(stat)) stat = status
    if (status == neutral_ok) return
    if (present(errmsg)) errmsg = message
    if (.not. present(stat)) error stop "neutral: "//message
  end subroutine

  !> The same, with a handle's message.
  subroutine finish(status, message, stat, errmsg)
    integer(c_int), intent(in) :: status
    type(c_ptr), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    if (status == neutral_ok) then
      call finish_with(status, "", stat, errmsg)
    else if (status == neutral_busy) then
      call finish_with(status, "another call on this object is under way. Each serves one at a time.", stat, errmsg)
    else
      call read_text(message, text)
      call finish_with(status, text, stat, errmsg)
    end if
  end subroutine
end module
