! The part of a neutral_solver that reads its results and its state.
module neutral_results
  use neutral_c_functions
  use neutral_interop
  use neutral_parts, only: edges_of
  use neutral_views
  implicit none
  private
  public :: end_call

  type, abstract, public :: solver_results
    type(c_ptr) :: handle = c_null_ptr  !< its neutral_solver* in C
  contains
    procedure :: get_tally, get_material_tally, get_zone_tally, get_totals, get_census, get_option
    procedure :: time, steps_taken, edges, cells, first_cell
  end type

contains

  subroutine end_call(self, status, stat, errmsg)
    class(solver_results), intent(in) :: self
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (c_associated(self%handle)) then
      call finish(status, c_solver_message(self%handle), stat, errmsg)
    else
      call finish_with(neutral_bad_input, "solver: has no problem yet. A call of init must succeed first.", &
                       stat, errmsg)
    end if
  end subroutine

  !> A score in each cell. Errors that were not kept are NaN.
  subroutine get_tally(self, score, period, mean, std_err, ghosts, stat, errmsg)
    class(solver_results), intent(in) :: self
    character(*), intent(in) :: score
    integer, intent(in) :: period
    real(c_double), intent(inout), target :: mean(..)
    real(c_double), intent(inout), target, optional :: std_err(..)
    integer, intent(in), optional :: ghosts
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call get_cells(self, c_get_tally, score, period, mean, std_err, ghosts, stat, errmsg)
  end subroutine

  !> The share of the deposit, in eV, of one material that mixes.
  subroutine get_material_tally(self, material, period, mean, std_err, ghosts, stat, errmsg)
    class(solver_results), intent(in) :: self
    character(*), intent(in) :: material
    integer, intent(in) :: period
    real(c_double), intent(inout), target :: mean(..)
    real(c_double), intent(inout), target, optional :: std_err(..)
    integer, intent(in), optional :: ghosts
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call get_cells(self, c_get_material_tally, material, period, mean, std_err, ghosts, stat, errmsg)
  end subroutine

  subroutine get_cells(self, getter, name, period, mean, std_err, ghosts, stat, errmsg)
    class(solver_results), intent(in) :: self
    procedure(c_get_tally) :: getter
    character(*), intent(in) :: name
    integer, intent(in) :: period
    real(c_double), intent(inout), target :: mean(..)
    real(c_double), intent(inout), target, optional :: std_err(..)
    integer, intent(in), optional :: ghosts
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(view) :: means, errors
    type(c_layout), target :: layouts(2)
    type(c_cell_tally) :: arrays
    means = view_of(mean)
    if (present(std_err)) errors = view_of(std_err)
    layouts = [layout_of(means, ghosts), layout_of(errors, ghosts)]
    arrays = c_cell_tally(means%first, errors%first, c_loc(layouts(1)), c_null_ptr)
    if (present(std_err)) arrays%std_err_layout = c_loc(layouts(2))
    call end_call(self, getter(self%handle, c_text(name), int(period, c_int), arrays), stat, errmsg)
  end subroutine

  subroutine get_zone_tally(self, zone, score, period, tally, stat, errmsg)
    class(solver_results), intent(in) :: self
    character(*), intent(in) :: zone, score
    integer, intent(in) :: period
    type(neutral_zone_tally), intent(out) :: tally
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: address
    type(c_zone_tally), pointer :: theirs
    type(neutral_estimate), pointer :: bins(:, :)
    type(c_ptr), pointer :: names(:)
    character(:), allocatable :: name
    integer :: n
    address = c_null_ptr
    call end_call(self, c_get_zone_tally(self%handle, c_text(zone), c_text(score), int(period, c_int), address), &
                  stat, errmsg)
    if (.not. c_associated(address)) return
    call c_f_pointer(address, theirs)
    call c_f_pointer(theirs%bins, bins, [theirs%groups, theirs%nuclides])
    tally%total = neutral_estimate(theirs%mean, theirs%std_err)
    tally%bins = bins
    allocate (tally%nuclides(merge(theirs%nuclides, 0_c_int64_t, c_associated(theirs%names))))
    do n = 1, size(tally%nuclides)
      call c_f_pointer(theirs%names, names, [n])
      call read_text(names(n), name)
      tally%nuclides(n) = name
    end do
    call neutral_free(address)
  end subroutine

  subroutine get_totals(self, period, totals, stat, errmsg)
    class(solver_results), intent(in) :: self
    integer, intent(in) :: period
    type(neutral_totals), intent(out) :: totals
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call end_call(self, c_get_totals(self%handle, int(period, c_int), totals), stat, errmsg)
  end subroutine

  !> The particles in flight, and the delayed neutrons that wait.
  subroutine get_census(self, particles, stat, errmsg)
    class(solver_results), intent(in) :: self
    type(neutral_particle), allocatable, intent(out) :: particles(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: address
    integer(c_int64_t) :: count
    type(neutral_particle), pointer :: theirs(:)
    address = c_null_ptr
    count = 0
    call end_call(self, c_get_census(self%handle, address, count), stat, errmsg)
    if (.not. c_associated(address)) return
    call c_f_pointer(address, theirs, [count])
    particles = counted_from_one(theirs)
    call neutral_free(address)
  end subroutine

  !> An option's text, with "auto" settled.
  subroutine get_option(self, name, value, stat, errmsg)
    class(solver_results), intent(in) :: self
    character(*), intent(in) :: name
    character(:), allocatable, intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: text
    text = c_null_ptr
    call end_call(self, c_get_option(self%handle, c_text(name), text), stat, errmsg)
    call take_text(text, value)
  end subroutine

  !> All zeros before init(), so the functions below cannot fail.
  type(c_state) function state_of(self) result(state)
    class(solver_results), intent(in) :: self
    type(c_state) :: none
    if (c_get_state(self%handle, state) /= neutral_ok) state = none
  end function

  real(c_double) function time(self)
    class(solver_results), intent(in) :: self
    type(c_state) :: state
    state = state_of(self)
    time = state%time
  end function

  integer(c_int64_t) function steps_taken(self)
    class(solver_results), intent(in) :: self
    type(c_state) :: state
    state = state_of(self)
    steps_taken = state%steps_taken
  end function

  !> Those of the cells that arrays cover, along axis 1, 2 or 3.
  function edges(self, axis)
    class(solver_results), intent(in) :: self
    integer, intent(in) :: axis
    real(c_double), allocatable :: edges(:)
    type(c_state) :: state
    state = state_of(self)
    edges = edges_of(state%mesh, axis)
  end function

  !> The shape of arrays, without ghosts: in a decomposed run, this rank's block. It is 1 along z in 2D.
  function cells(self)
    class(solver_results), intent(in) :: self
    integer :: cells(3)
    type(c_state) :: state
    state = state_of(self)
    cells = int(state%block%upper - state%block%lower)
  end function

  !> Where the first of those cells lies in the problem's mesh.
  function first_cell(self)
    class(solver_results), intent(in) :: self
    integer :: first_cell(3)
    type(c_state) :: state
    state = state_of(self)
    first_cell = int(state%block%lower) + 1
  end function
end module
