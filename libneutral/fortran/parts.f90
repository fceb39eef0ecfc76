! The values from which a problem is built.
module neutral_parts
  use neutral_c_records
  use neutral_interop, only: or_zero
  implicit none
  private
  public :: neutral_axis, neutral_table, neutral_component, c_axis_of, c_table_of, c_component_of, edges_of

  !> neutral_axis(from, to, cells) has equal cells, and neutral_axis(edges) any.
  type :: neutral_axis
    private
    type(c_axis) :: even
    real(c_double), allocatable :: edges(:)
  end type
  interface neutral_axis
    module procedure even_axis, axis_by_edges
  end interface

  !> neutral_table(energy_ev, values) is linear between its points.
  type :: neutral_table
    private
    real(c_double), allocatable :: energy_ev(:), values(:)
  end type
  interface neutral_table
    module procedure table_of
  end interface

  !> A nucleus at rest that scatters elastically. Each cross section, in barns, is a constant or a table.
  type :: neutral_component
    private
    type(c_component) :: constants
    type(neutral_table) :: scatter_table, capture_table
  end type
  interface neutral_component
    module procedure component_of
  end interface

contains

  type(neutral_axis) function even_axis(from, to, cells) result(axis)
    real(c_double), intent(in) :: from, to
    integer, intent(in) :: cells
    axis%even = c_axis(from, to, cells, c_null_ptr)
  end function

  type(neutral_axis) function axis_by_edges(edges) result(axis)
    real(c_double), intent(in) :: edges(:)
    axis%even%cells = size(edges) - 1
    allocate (axis%edges, source=edges)
  end function

  type(neutral_table) function table_of(energy_ev, values) result(table)
    real(c_double), intent(in) :: energy_ev(:), values(:)
    allocate (table%energy_ev, source=energy_ev)
    allocate (table%values, source=values)
  end function

  !> `mass_ratio` is in neutron masses, and `atoms`, by default 1, is in proportion to the other components'.
  type(neutral_component) function component_of(mass_ratio, scatter, capture, atoms, scatter_table, capture_table) &
    result(component)
    real(c_double), intent(in) :: mass_ratio
    real(c_double), intent(in), optional :: scatter, capture, atoms
    type(neutral_table), intent(in), optional :: scatter_table, capture_table
    component%constants = c_component(1, mass_ratio, or_zero(scatter), or_zero(capture), c_table(), c_table())
    if (present(atoms)) component%constants%atoms = atoms
    if (present(scatter_table)) component%scatter_table = scatter_table
    if (present(capture_table)) component%capture_table = capture_table
  end function

  type(c_axis) function c_axis_of(axis)
    type(neutral_axis), intent(in), target :: axis
    c_axis_of = axis%even
    if (allocated(axis%edges) .and. axis%even%cells > 0) c_axis_of%edges = c_loc(axis%edges)
  end function

  !> Sets `fault` if the table's columns do not match.
  type(c_table) function c_table_of(table, fault)
    type(neutral_table), intent(in), target :: table
    character(*), intent(inout) :: fault
    c_table_of = c_table()
    if (.not. allocated(table%values)) return
    if (size(table%values) == size(table%energy_ev) .and. size(table%values) > 0) then
      c_table_of = c_table(size(table%values), c_loc(table%energy_ev), c_loc(table%values))
    else
      write (fault, "(2(a, i0), a)") "a table has ", size(table%energy_ev), " energies and ", size(table%values), &
        " values. It needs as many of each, and some."
    end if
  end function

  type(c_component) function c_component_of(component, fault)
    type(neutral_component), intent(in), target :: component
    character(*), intent(inout) :: fault
    c_component_of = component%constants
    c_component_of%scatter_table = c_table_of(component%scatter_table, fault)
    c_component_of%capture_table = c_table_of(component%capture_table, fault)
  end function

  !> A copy of the edges that C has. There are none along z in 2D, nor along any other axis than 1, 2 and 3.
  function edges_of(mesh, axis) result(edges)
    type(c_axis), intent(in) :: mesh(3)
    integer, intent(in) :: axis
    real(c_double), allocatable :: edges(:)
    real(c_double), pointer :: theirs(:)
    allocate (edges(0))
    if (axis < 1 .or. axis > 3) return
    if (mesh(axis)%cells == 0) return
    call c_f_pointer(mesh(axis)%edges, theirs, [mesh(axis)%cells + 1])
    edges = theirs
  end function
end module
