! A solver. Its arrays are the host's own, indexed (x, y) or (x, y, z), and may be any section. With `ghosts`, each has
! that many further layers on every side. `on_device` says that they are in the GPU's memory.
module neutral_solvers
  use neutral_c_functions
  use neutral_interop
  use neutral_problems, only: neutral_problem
  use neutral_results, only: end_call, solver_results
  use neutral_views
  implicit none
  private

  !> A handle: a copy refers to the same solver. It lasts from init() until destroy().
  type, extends(solver_results), public :: neutral_solver
  contains
    procedure :: init, destroy, set_density, set_materials, set_mixture, set_source, add_particles
    procedure :: advance, undo_step, add_energy_deposition, checkpoint, restart, write_checkpoint, read_checkpoint
  end type

contains

  !> Starts on a problem, at time 0. The problem may then be changed or destroyed.
  subroutine init(self, problem, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    type(neutral_problem), intent(in) :: problem
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. c_associated(self%handle)) self%handle = c_solver_create()
    call end_call(self, c_solver_init(self%handle, problem%handle), stat, errmsg)
  end subroutine

  subroutine destroy(self)
    class(neutral_solver), intent(inout) :: self
    call c_solver_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

  subroutine set_density(self, density, ghosts, on_device, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    real(c_double), intent(in), target :: density(..)
    integer, intent(in), optional :: ghosts
    logical, intent(in), optional :: on_device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(view) :: array
    array = view_of(density)
    call end_call(self, c_set_density(self%handle, array%first, layout_of(array, ghosts, on_device)), stat, errmsg)
  end subroutine

  !> Materials count from 1, in the order of adding, and 0 is void.
  subroutine set_materials(self, material, density, ghosts, on_device, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    integer(c_int32_t), intent(in), target :: material(..)
    real(c_double), intent(in), target :: density(..)
    integer, intent(in), optional :: ghosts
    logical, intent(in), optional :: on_device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(view) :: numbers, densities
    type(c_layout), target :: layouts(2)
    type(c_cell_materials) :: arrays
    numbers = view_of(material)
    densities = view_of(density)
    layouts = [layout_of(numbers, ghosts, on_device), layout_of(densities, ghosts, on_device)]
    arrays = c_cell_materials(numbers%first, densities%first, c_loc(layouts(1)), c_loc(layouts(2)), first=1)
    call end_call(self, c_set_materials(self%handle, arrays), stat, errmsg)
  end subroutine

  !> Each material's share of each cell's volume, and its own density. The arrays have one more dimension, `dim`, which
  !> runs over `materials` and is by default the last.
  subroutine set_mixture(self, materials, fraction, density, dim, ghosts, on_device, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    character(*), intent(in) :: materials(:)
    real(c_double), intent(in), target :: fraction(..), density(..)
    integer, intent(in), optional :: dim
    integer, intent(in), optional :: ghosts
    logical, intent(in), optional :: on_device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(len(materials) + 1, c_char), target :: names(size(materials))
    type(c_layout), target :: layouts(2, size(materials))
    type(c_part) :: parts(size(materials))
    type(view) :: wholes(2), one(2)
    integer :: along, n
    logical :: fits
    wholes = [view_of(fraction), view_of(density)]
    along = rank(fraction)
    if (present(dim)) along = dim
    fits = along >= 1 .and. along <= rank(fraction) .and. rank(fraction) <= 4 .and. rank(density) == rank(fraction)
    if (fits) fits = wholes(1)%extent(along) == size(materials) .and. wholes(2)%extent(along) == size(materials)
    if (.not. fits) then
      call end_call(self, c_refuse(self%handle, c_text("set_mixture"), c_text( &
                    "fraction and density each need a dimension, dim, that is as long as materials.")), stat, errmsg)
      return
    end if
    do n = 1, size(materials)
      names(n) = c_text(materials(n))
      one = [slice_of(wholes(1), along, n), slice_of(wholes(2), along, n)]
      layouts(:, n) = [layout_of(one(1), ghosts, on_device), layout_of(one(2), ghosts, on_device)]
      parts(n) = c_part(c_loc(names(n)), one(1)%first, one(2)%first, c_loc(layouts(1, n)), c_loc(layouts(2, n)))
    end do
    call end_call(self, c_set_mixture(self%handle, parts, size(parts, kind=c_int64_t)), stat, errmsg)
  end subroutine

  !> The strength of a source that is `by_cell`, in neutrons a second, or in neutrons for a pulse. Sources count from 1.
  subroutine set_source(self, source, strength, per, ghosts, on_device, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    integer, intent(in) :: source
    real(c_double), intent(in), target :: strength(..)
    integer, intent(in), optional :: per  !< by default neutral_per_volume
    integer, intent(in), optional :: ghosts
    logical, intent(in), optional :: on_device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(view) :: array
    integer(c_int) :: unit, status
    unit = neutral_per_volume
    if (present(per)) unit = int(per, c_int)
    array = view_of(strength)
    status = c_set_source(self%handle, source - 1_c_int64_t, array%first, layout_of(array, ghosts, on_device), unit)
    call end_call(self, status, stat, errmsg)
  end subroutine

  !> The host's own particles, which set out in the next step.
  subroutine add_particles(self, births, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    type(neutral_birth), intent(in) :: births(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call end_call(self, c_add_particles(self%handle, births, size(births, kind=c_int64_t)), stat, errmsg)
  end subroutine

  !> Takes a step. With a `dt` of neutral_steady it is a steady solve.
  subroutine advance(self, dt, report, monitor, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    real(c_double), intent(in) :: dt
    type(neutral_report), intent(out), optional :: report
    procedure(neutral_monitor), optional :: monitor
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(neutral_report) :: step
    integer(c_int) :: status
    if (present(monitor)) then
      status = c_set_monitor(self%handle, c_funloc(ask_monitor), transfer(c_funloc(monitor), c_null_ptr))
    else
      status = c_set_monitor(self%handle, c_null_funptr, c_null_ptr)
    end if
    if (status == neutral_ok) status = c_advance(self%handle, dt, step)
    if (present(report)) report = step
    call end_call(self, status, stat, errmsg)
  end subroutine

  logical(c_bool) function ask_monitor(done, context) bind(c, name="")
    real(c_double), value :: done
    type(c_ptr), value :: context
    procedure(neutral_monitor), pointer :: monitor
    call c_f_procpointer(transfer(context, c_null_funptr), monitor)
    ask_monitor = monitor(done)
  end function

  !> Takes back the last step, once. The next step then draws the same random numbers.
  subroutine undo_step(self, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call end_call(self, c_undo_step(self%handle), stat, errmsg)
  end subroutine

  !> Adds the last step's deposit in eV, times `scale`, to `heat`: all of it, or the share of a `material` that mixes.
  subroutine add_energy_deposition(self, heat, scale, per, material, ghosts, on_device, stat, errmsg)
    class(neutral_solver), intent(in) :: self
    real(c_double), intent(inout), target :: heat(..)
    real(c_double), intent(in), optional :: scale  !< by default 1
    integer, intent(in), optional :: per           !< by default neutral_per_cell
    character(*), intent(in), optional :: material
    integer, intent(in), optional :: ghosts
    logical, intent(in), optional :: on_device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:, c_char), allocatable, target :: c_name
    type(c_ptr) :: name
    type(view) :: array
    real(c_double) :: factor
    integer(c_int) :: unit, status
    factor = merge(or_zero(scale), 1.0_c_double, present(scale))
    unit = neutral_per_cell
    if (present(per)) unit = int(per, c_int)
    name = c_null_ptr
    if (present(material)) then
      c_name = c_text(material)
      name = c_loc(c_name)
    end if
    array = view_of(heat)
    status = c_add_material_deposition(self%handle, name, array%first, layout_of(array, ghosts, on_device), &
                                       factor, unit)
    call end_call(self, status, stat, errmsg)
  end subroutine

  !> Under MPI, this rank's piece.
  subroutine checkpoint(self, bytes, stat, errmsg)
    class(neutral_solver), intent(in) :: self
    integer(c_int8_t), allocatable, intent(out) :: bytes(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: address
    integer(c_size_t) :: count
    integer(c_int8_t), pointer :: theirs(:)
    address = c_null_ptr
    count = 0
    call end_call(self, c_checkpoint(self%handle, address, count), stat, errmsg)
    if (.not. c_associated(address)) return
    call c_f_pointer(address, theirs, [count])
    bytes = theirs
    call neutral_free(address)
  end subroutine

  subroutine restart(self, bytes, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    integer(c_int8_t), intent(in) :: bytes(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call end_call(self, c_restart(self%handle, bytes, size(bytes, kind=c_size_t)), stat, errmsg)
  end subroutine

  subroutine write_checkpoint(self, file, stat, errmsg)
    class(neutral_solver), intent(in) :: self
    character(*), intent(in) :: file
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call end_call(self, c_write_checkpoint(self%handle, c_text(file)), stat, errmsg)
  end subroutine

  subroutine read_checkpoint(self, file, stat, errmsg)
    class(neutral_solver), intent(inout) :: self
    character(*), intent(in) :: file
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call end_call(self, c_read_checkpoint(self%handle, c_text(file)), stat, errmsg)
  end subroutine
end module
