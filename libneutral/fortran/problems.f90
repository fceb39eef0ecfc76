! A problem, with the options for solving it. Arguments are named as a deck's keys are, and neutral.h describes them.
module neutral_problems
  use neutral_c_functions
  use neutral_interop
  use neutral_options, only: problem_options
  use neutral_parts
  implicit none
  private

  !> A handle: a copy refers to the same problem. It is ready for use as declared, and lasts until destroy().
  type, extends(problem_options), public :: neutral_problem
  contains
    procedure :: set_mesh, set_boundary, add_material, add_one_speed_material, add_region, add_source
    procedure :: set_tallies, add_zone, get_edges, get_material_number, get_plan
  end type

  integer, parameter :: fault_length = 200

contains

  !> Gives z = 0 to a position of two numbers, which only a 2D mesh allows.
  subroutine put_position(problem, name, values, vector, fault)
    class(neutral_problem), intent(inout) :: problem
    character(*), intent(in) :: name
    real(c_double), intent(in), optional :: values(:)
    real(c_double), intent(inout) :: vector(3)
    character(*), intent(inout) :: fault
    type(c_axis) :: mesh(3)
    logical :: flat
    if (.not. present(values)) return
    call problem%create()
    flat = c_get_problem_mesh(problem%handle, mesh) == neutral_ok
    if (flat) flat = mesh(1)%cells > 0 .and. mesh(3)%cells == 0
    if (size(values) == 3 .or. (size(values) == 2 .and. flat)) then
      vector(:size(values)) = values
    else
      write (fault, "(2a, i0, a)") name, " has ", size(values), " numbers. It needs 3, or 2 once a 2D mesh is set."
    end if
  end subroutine

  subroutine put_box(problem, lower, upper, c_lower, c_upper, fault)
    class(neutral_problem), intent(inout) :: problem
    real(c_double), intent(in), optional :: lower(:), upper(:)
    real(c_double), intent(inout) :: c_lower(3), c_upper(3)
    character(*), intent(inout) :: fault
    call put_position(problem, "upper", upper, c_upper, fault)
    call put_position(problem, "lower", lower, c_lower, fault)
    if (present(lower) .neqv. present(upper)) fault = "a box needs both lower and upper."
  end subroutine

  !> C would take three zeros for a direction that is not given.
  subroutine put_direction(name, values, vector, fault)
    character(*), intent(in) :: name
    real(c_double), intent(in), optional :: values(:)
    real(c_double), intent(inout) :: vector(3)
    character(*), intent(inout) :: fault
    if (.not. present(values)) return
    if (size(values) /= 3) then
      write (fault, "(2a, i0, a)") name, " has ", size(values), " numbers. It needs 3."
    else if (all(abs(values) <= 0)) then
      fault = name//" is all zeros. It must point somewhere."
    else
      vector = values
    end if
  end subroutine

  !> Ends the call `name` if it has a fault.
  logical function refused(name, fault, stat, errmsg)
    character(*), intent(in) :: name, fault
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    refused = fault /= ""
    if (refused) call finish_with(neutral_bad_input, name//": "//trim(fault), stat, errmsg)
  end function

  subroutine set_mesh(self, x, y, z, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    type(neutral_axis), intent(in), target :: x, y
    type(neutral_axis), intent(in), target, optional :: z
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_axis) :: mesh(3)
    mesh(1) = c_axis_of(x)
    mesh(2) = c_axis_of(y)
    if (present(z)) mesh(3) = c_axis_of(z)
    call self%create()
    call finish(c_set_mesh(self%handle, mesh), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  subroutine set_boundary(self, faces, boundary, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    character(*), intent(in) :: faces, boundary
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%create()
    call finish(c_set_boundary(self%handle, c_text(faces), c_text(boundary)), &
                c_problem_message(self%handle), stat, errmsg)
  end subroutine

  subroutine add_material(self, name, components, mixes, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    character(*), intent(in) :: name
    type(neutral_component), intent(in), target :: components(:)
    logical, intent(in), optional :: mixes
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(len(name) + 1, c_char), target :: c_name
    type(c_component), target :: parts(size(components))
    type(c_material) :: material
    character(fault_length) :: fault
    integer :: n
    fault = ""
    if (size(components) == 0) fault = "there are no components. It needs at least one."
    do n = 1, size(components)
      parts(n) = c_component_of(components(n), fault)
    end do
    if (refused("add_material", fault, stat, errmsg)) return
    c_name = c_text(name)
    material = c_material(c_loc(c_name), c_loc(parts), size(parts), mixes=is_true(mixes))
    call self%create()
    call finish(c_add_material(self%handle, material), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  !> Scatters isotropically, with no change of energy. In m^2/kg.
  subroutine add_one_speed_material(self, name, scatter, absorb, mixes, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in), optional :: scatter, absorb
    logical, intent(in), optional :: mixes
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(len(name) + 1, c_char), target :: c_name
    type(c_material) :: material
    c_name = c_text(name)
    material = c_material(c_loc(c_name), scatter=or_zero(scatter), absorb=or_zero(absorb), mixes=is_true(mixes))
    call self%create()
    call finish(c_add_material(self%handle, material), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  !> A box has `lower` and `upper`, a sphere `centre` and `radius`, and a cylinder also `axis` or `length`.
  subroutine add_region(self, material, density, lower, upper, centre, radius, axis, length, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    character(*), intent(in) :: material
    real(c_double), intent(in) :: density
    real(c_double), intent(in), optional :: lower(:), upper(:), centre(:), radius, axis(:), length
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(len(material) + 1, c_char), target :: c_name
    type(c_region) :: region
    character(fault_length) :: fault
    fault = ""
    c_name = c_text(material)
    region = c_region(c_loc(c_name), density)
    call put_box(self, lower, upper, region%lower, region%upper, fault)
    if (present(axis) .or. present(length)) then
      call put_position(self, "centre", centre, region%cylinder_centre, fault)
      call put_direction("axis", axis, region%cylinder_axis, fault)
      region%cylinder_radius = or_zero(radius)
      region%cylinder_length = or_zero(length)
    else
      call put_position(self, "centre", centre, region%sphere_centre, fault)
      region%sphere_radius = or_zero(radius)
    end if
    if (present(centre) .neqv. present(radius)) fault = "a sphere or a cylinder needs both centre and radius."
    if (refused("add_region", fault, stat, errmsg)) return
    call self%create()
    call finish(c_add_region(self%handle, region), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  !> `watt` is [a, b] and `gaussian` is [mean, sigma]. A histogram has `edges` and `probabilities`.
  subroutine add_source(self, lower, upper, point, by_cell, energy, watt, gaussian, edges, probabilities, beam, &
                        cosine, neutrons, time, rate, start, stop, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    real(c_double), intent(in), optional :: lower(:), upper(:), point(:), beam(:), cosine(:)
    logical, intent(in), optional :: by_cell
    real(c_double), intent(in), optional :: energy, watt(2), gaussian(2), edges(:), probabilities(:)
    real(c_double), intent(in), optional :: neutrons, time, rate, start, stop
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(c_double), allocatable, target :: c_edges(:), c_probabilities(:)
    type(c_source) :: source
    character(fault_length) :: fault
    fault = ""
    source = c_source(by_cell=is_true(by_cell), energy=or_zero(energy), neutrons=or_zero(neutrons), &
                      time=or_zero(time), rate=or_zero(rate), start=or_zero(start), stop=or_zero(stop))
    if (count([present(point), present(lower) .or. present(upper), logical(source%by_cell)]) /= 1) then
      fault = "it needs one place: a point, a box with lower and upper, or by_cell."
    end if
    call put_box(self, lower, upper, source%lower, source%upper, fault)
    call put_position(self, "point", point, source%lower, fault)
    call put_position(self, "point", point, source%upper, fault)
    call put_direction("beam", beam, source%beam, fault)
    call put_direction("cosine", cosine, source%cosine, fault)
    if (present(watt)) source%watt = watt
    if (present(gaussian)) source%gaussian = gaussian
    if (present(edges) .and. present(probabilities)) then
      if (size(edges) == size(probabilities) + 1) source%bins = size(probabilities)
    end if
    if (source%bins > 0) then
      c_edges = edges
      c_probabilities = probabilities
      source%edges = c_loc(c_edges)
      source%probabilities = c_loc(c_probabilities)
    else if (present(edges) .or. present(probabilities)) then
      fault = "a histogram needs probabilities, and edges that are one more."
    end if
    if (refused("add_source", fault, stat, errmsg)) return
    call self%create()
    call finish(c_add_source(self%handle, source), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  subroutine set_tallies(self, scores, cell_errors, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    character(*), intent(in) :: scores
    logical, intent(in), optional :: cell_errors  !< by default true
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical(c_bool) :: errors
    errors = is_true(cell_errors) .or. .not. present(cell_errors)
    call self%create()
    call finish(c_set_tallies(self%handle, c_text(scores), errors), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  subroutine add_zone(self, name, scores, lower, upper, material, faces, group_edges, by_nuclide, response, &
                      stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    character(*), intent(in) :: name, scores
    real(c_double), intent(in), optional :: lower(:), upper(:), group_edges(:)
    character(*), intent(in), optional :: material, faces
    logical, intent(in), optional :: by_nuclide
    type(neutral_table), intent(in), target, optional :: response
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:, c_char), allocatable, target :: c_name, c_scores, c_material_name, c_faces
    real(c_double), allocatable, target :: c_edges(:)
    type(c_zone) :: zone
    character(fault_length) :: fault
    fault = ""
    c_name = c_text(name)
    c_scores = c_text(scores)
    zone = c_zone(c_loc(c_name), c_loc(c_scores), by_nuclide=is_true(by_nuclide), response=c_table())
    call put_box(self, lower, upper, zone%lower, zone%upper, fault)
    if (present(material)) then
      c_material_name = c_text(material)
      zone%material = c_loc(c_material_name)
    end if
    if (present(faces)) then
      c_faces = c_text(faces)
      zone%faces = c_loc(c_faces)
    end if
    if (present(group_edges)) then
      c_edges = group_edges
      zone%groups = size(c_edges) - 1
      if (zone%groups > 0) zone%group_edges = c_loc(c_edges)
      if (zone%groups < 1) fault = "group_edges needs at least 2 energies."
    end if
    if (present(response)) zone%response = c_table_of(response, fault)
    if (refused("add_zone", fault, stat, errmsg)) return
    call self%create()
    call finish(c_add_zone(self%handle, zone), c_problem_message(self%handle), stat, errmsg)
  end subroutine

  !> Those of the whole mesh, along axis 1, 2 or 3.
  subroutine get_edges(self, axis, edges, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    integer, intent(in) :: axis
    real(c_double), allocatable, intent(out) :: edges(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_axis) :: mesh(3)
    call self%create()
    call finish(c_get_problem_mesh(self%handle, mesh), c_problem_message(self%handle), stat, errmsg)
    edges = edges_of(mesh, axis)
  end subroutine

  !> The number by which set_materials() knows a material. They count from 1, in the order of adding.
  subroutine get_material_number(self, name, number, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    character(*), intent(in) :: name
    integer, intent(out) :: number
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int32_t) :: from_zero
    from_zero = -1
    call self%create()
    call finish(c_get_material_number(self%handle, c_text(name), from_zero), &
                c_problem_message(self%handle), stat, errmsg)
    number = from_zero + 1
  end subroutine

  subroutine get_plan(self, plan, steady, stat, errmsg)
    class(neutral_problem), intent(inout) :: self
    type(neutral_plan), intent(out) :: plan
    logical, intent(in), optional :: steady
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%create()
    call finish(c_get_plan(self%handle, is_true(steady), plan), c_problem_message(self%handle), stat, errmsg)
  end subroutine
end module
