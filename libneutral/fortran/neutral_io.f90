! Decks and evaluated data. neutral_io.h describes the arguments.
module neutral_io
  use neutral_c_functions
  use neutral_interop
  use neutral_problems, only: neutral_problem
  implicit none
  private
  public :: neutral_amount, neutral_read_deck, neutral_get_time_edges, neutral_get_deck_warnings
  public :: neutral_add_evaluated_material

  type :: neutral_amount
    character(32) :: name
    real(c_double) :: amount
  end type

  type, bind(c) :: c_amount
    type(c_ptr) :: name
    real(c_double) :: amount
  end type

  type, bind(c) :: c_amounts
    type(c_ptr) :: first = c_null_ptr
    integer(c_int64_t) :: count = 0
  end type

  type, bind(c) :: c_evaluated_material
    type(c_ptr) :: name
    type(c_amounts) :: nuclides, elements, enrichment
    logical(c_bool) :: by_mass
    real(c_double) :: temperature
    type(c_ptr) :: cross_sections
    logical(c_bool) :: mixes
  end type

  !> What a c_amounts points to.
  type :: kept_amounts
    character(33, c_char), allocatable :: names(:)
    type(c_amount), allocatable :: amounts(:)
  end type

  interface
    integer(c_int) function c_read_deck(problem, file, overrides, count) bind(c, name="neutral_read_deck")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: file(*)
      type(c_ptr), intent(in) :: overrides(*)
      integer(c_int64_t), value :: count
    end function
    integer(c_int) function c_get_time_edges(problem, edges, steps) bind(c, name="neutral_get_time_edges")
      import
      type(c_ptr), value :: problem
      type(c_ptr), intent(inout) :: edges
      integer(c_int64_t), intent(inout) :: steps
    end function
    integer(c_int) function c_get_deck_warnings(problem, warnings) bind(c, name="neutral_get_deck_warnings")
      import
      type(c_ptr), value :: problem
      type(c_ptr), intent(inout) :: warnings
    end function
    integer(c_int) function c_add_evaluated_material(problem, material) bind(c, name="neutral_add_evaluated_material")
      import
      type(c_ptr), value :: problem
      type(c_evaluated_material), intent(in) :: material
    end function
  end interface

contains

  !> Each override is a KEY=VALUE, as --set takes it.
  subroutine neutral_read_deck(problem, file, overrides, stat, errmsg)
    type(neutral_problem), intent(inout) :: problem
    character(*), intent(in) :: file
    character(*), intent(in), optional :: overrides(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(overrides)) then
      call read_with(overrides)
    else
      call read_with([character ::])
    end if
  contains
    subroutine read_with(changes)
      character(*), intent(in) :: changes(:)
      character(len(changes) + 1, c_char), target :: texts(size(changes))
      type(c_ptr) :: addresses(size(changes))
      integer :: n
      do n = 1, size(changes)
        texts(n) = c_text(changes(n))
        addresses(n) = c_loc(texts(n))
      end do
      call problem%create()
      call finish(c_read_deck(problem%handle, c_text(file), addresses, size(changes, kind=c_int64_t)), &
                  c_problem_message(problem%handle), stat, errmsg)
    end subroutine
  end subroutine

  !> The times between which the deck steps. Without a [time] table they are 0 and neutral_steady.
  subroutine neutral_get_time_edges(problem, edges, stat, errmsg)
    type(neutral_problem), intent(inout) :: problem
    real(c_double), allocatable, intent(out) :: edges(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: address
    integer(c_int64_t) :: steps
    real(c_double), pointer :: theirs(:)
    address = c_null_ptr
    steps = 0
    call problem%create()
    call finish(c_get_time_edges(problem%handle, address, steps), c_problem_message(problem%handle), stat, errmsg)
    if (.not. c_associated(address)) return
    call c_f_pointer(address, theirs, [steps + 1])
    edges = theirs
  end subroutine

  !> What is doubtful in the deck, though not wrong, a line for each.
  subroutine neutral_get_deck_warnings(problem, warnings, stat, errmsg)
    type(neutral_problem), intent(inout) :: problem
    character(:), allocatable, intent(out) :: warnings
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: text
    text = c_null_ptr
    call problem%create()
    call finish(c_get_deck_warnings(problem%handle, text), c_problem_message(problem%handle), stat, errmsg)
    call take_text(text, warnings)
  end subroutine

  type(c_amounts) function c_amounts_of(amounts, kept) result(list)
    type(neutral_amount), intent(in), optional :: amounts(:)
    type(kept_amounts), intent(out), target :: kept
    integer :: n
    list = c_amounts()
    if (.not. present(amounts)) return
    allocate (kept%names(size(amounts)), kept%amounts(size(amounts)))
    do n = 1, size(amounts)
      kept%names(n) = c_text(amounts(n)%name)
      kept%amounts(n) = c_amount(c_loc(kept%names(n)), amounts(n)%amount)
    end do
    if (size(amounts) > 0) list = c_amounts(c_loc(kept%amounts), size(amounts))
  end function

  subroutine neutral_add_evaluated_material(problem, name, nuclides, elements, enrichment, by_mass, temperature, &
                                            cross_sections, mixes, stat, errmsg)
    type(neutral_problem), intent(inout) :: problem
    character(*), intent(in) :: name
    type(neutral_amount), intent(in), optional :: nuclides(:), elements(:), enrichment(:)
    logical, intent(in), optional :: by_mass, mixes
    real(c_double), intent(in), optional :: temperature
    character(*), intent(in), optional :: cross_sections
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:, c_char), allocatable, target :: c_name, c_library
    type(kept_amounts), target :: kept(3)
    type(c_evaluated_material) :: material
    c_name = c_text(name)
    material = c_evaluated_material(c_loc(c_name), c_amounts(), c_amounts(), c_amounts(), is_true(by_mass), &
                                    or_zero(temperature), c_null_ptr, is_true(mixes))
    material%nuclides = c_amounts_of(nuclides, kept(1))
    material%elements = c_amounts_of(elements, kept(2))
    material%enrichment = c_amounts_of(enrichment, kept(3))
    if (present(cross_sections)) then
      c_library = c_text(cross_sections)
      material%cross_sections = c_loc(c_library)
    end if
    call problem%create()
    call finish(c_add_evaluated_material(problem%handle, material), c_problem_message(problem%handle), stat, errmsg)
  end subroutine
end module
