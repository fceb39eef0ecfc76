! The part of a neutral_problem that says how it is to be solved.
module neutral_options
  use neutral_c_functions
  use neutral_interop
  implicit none
  private

  type, abstract, public :: problem_options
    type(c_ptr) :: handle = c_null_ptr  !< its neutral_problem* in C
  contains
    procedure :: create, destroy, set_stream, set_block, set_observer, get_choices
    procedure, private :: set_text, set_real, set_int32, set_int64
    generic :: set_option => set_text, set_real, set_int32, set_int64
  end type

contains

  !> Every other call does this where it is needed.
  subroutine create(self)
    class(problem_options), intent(inout) :: self
    if (.not. c_associated(self%handle)) self%handle = c_problem_create()
  end subroutine

  subroutine destroy(self)
    class(problem_options), intent(inout) :: self
    call c_problem_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

  subroutine set_text(self, name, value, stat, errmsg)
    class(problem_options), intent(inout) :: self
    character(*), intent(in) :: name, value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%create()
    call finish(c_set_option(self%handle, c_text(name), c_text(value)), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  subroutine set_real(self, name, value, stat, errmsg)
    class(problem_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%create()
    call finish(c_set_option_number(self%handle, c_text(name), value), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  subroutine set_int32(self, name, value, stat, errmsg)
    class(problem_options), intent(inout) :: self
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_int64(self, name, int(value, c_int64_t), stat, errmsg)
  end subroutine

  subroutine set_int64(self, name, value, stat, errmsg)
    class(problem_options), intent(inout) :: self
    character(*), intent(in) :: name
    integer(c_int64_t), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(20) :: text
    write (text, "(i0)") value
    call set_text(self, name, text, stat, errmsg)
  end subroutine

  !> On a GPU: the host's cudaStream_t, which must outlive the solver.
  subroutine set_stream(self, stream, stat, errmsg)
    class(problem_options), intent(inout) :: self
    type(c_ptr), intent(in) :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%create()
    call finish(c_set_stream(self%handle, stream), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  !> This rank's cells in a decomposed run: from `first` to `last`, which are both included and count from 1.
  subroutine set_block(self, first, last, stat, errmsg)
    class(problem_options), intent(inout) :: self
    integer, intent(in) :: first(:), last(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_block) :: cells
    if (size(first) /= size(last) .or. size(first) < 2 .or. size(first) > 3) then
      call finish_with(neutral_bad_input, "set_block: first and last need 2 numbers each, or 3 each.", stat, errmsg)
      return
    end if
    cells = c_block(0, 1)
    cells%lower(:size(first)) = first - 1
    cells%upper(:size(last)) = last
    call self%create()
    call finish(c_set_block(self%handle, cells), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  !> Without an observer, it takes the last one away.
  subroutine set_observer(self, observer, stat, errmsg)
    class(problem_options), intent(inout) :: self
    procedure(neutral_observer), optional :: observer
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_funptr) :: relay
    type(c_ptr) :: context
    relay = c_null_funptr
    context = c_null_ptr
    if (present(observer)) then
      relay = c_funloc(tell_observer)
      context = transfer(c_funloc(observer), context)
    end if
    call self%create()
    call finish(c_set_observer(self%handle, relay, context), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  subroutine tell_observer(seen, context) bind(c, name="")
    type(neutral_observation), intent(in) :: seen
    type(c_ptr), value :: context
    procedure(neutral_observer), pointer :: observer
    call c_f_procpointer(transfer(context, c_null_funptr), observer)
    call observer(neutral_observation(counted_from_one(seen%particle), seen%event, seen%elapsed, seen%last))
  end subroutine

  subroutine get_choices(self, option, choices, stat, errmsg)
    class(problem_options), intent(inout) :: self
    character(*), intent(in) :: option
    character(:), allocatable, intent(out) :: choices
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: text
    text = c_null_ptr
    call self%create()
    call finish(c_get_choices(self%handle, c_text(option), text), c_problem_message(self%handle), stat, errmsg)
    call take_text(text, choices)
  end subroutine
end module
