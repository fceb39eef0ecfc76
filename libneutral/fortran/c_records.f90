! The structs of neutral.h that a host does not see.
module neutral_c_records
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_axis
    real(c_double) :: from = 0, to = 0
    integer(c_int64_t) :: cells = 0
    type(c_ptr) :: edges = c_null_ptr
  end type

  type, bind(c) :: c_table
    integer(c_int64_t) :: points = 0
    type(c_ptr) :: energy_ev = c_null_ptr, values = c_null_ptr
  end type

  type, bind(c) :: c_component
    real(c_double) :: atoms, mass_ratio, scatter, capture
    type(c_table) :: scatter_table, capture_table
  end type

  type, bind(c) :: c_material
    type(c_ptr) :: name = c_null_ptr, components = c_null_ptr
    integer(c_int64_t) :: component_count = 0
    real(c_double) :: scatter = 0, absorb = 0
    logical(c_bool) :: mixes = .false.
  end type

  type, bind(c) :: c_region
    type(c_ptr) :: material = c_null_ptr
    real(c_double) :: density = 0, lower(3) = 0, upper(3) = 0
    real(c_double) :: sphere_centre(3) = 0, sphere_radius = 0
    real(c_double) :: cylinder_centre(3) = 0, cylinder_radius = 0, cylinder_axis(3) = 0, cylinder_length = 0
  end type

  type, bind(c) :: c_source
    real(c_double) :: lower(3) = 0, upper(3) = 0
    logical(c_bool) :: by_cell = .false.
    real(c_double) :: energy = 0, watt(2) = 0, gaussian(2) = 0
    integer(c_int64_t) :: bins = 0
    type(c_ptr) :: edges = c_null_ptr, probabilities = c_null_ptr
    real(c_double) :: beam(3) = 0, cosine(3) = 0
    real(c_double) :: neutrons = 0, time = 0, rate = 0, start = 0, stop = 0
  end type

  type, bind(c) :: c_zone
    type(c_ptr) :: name = c_null_ptr, scores = c_null_ptr
    real(c_double) :: lower(3) = 0, upper(3) = 0
    type(c_ptr) :: material = c_null_ptr, faces = c_null_ptr
    integer(c_int64_t) :: groups = 0
    type(c_ptr) :: group_edges = c_null_ptr
    logical(c_bool) :: by_nuclide = .false.
    type(c_table) :: response
  end type

  type, bind(c) :: c_block
    integer(c_int64_t) :: lower(3) = 0, upper(3) = 0
  end type

  type, bind(c) :: c_layout
    integer(c_int64_t) :: ghosts, stride(3), extent(3)
    logical(c_bool) :: on_device
  end type

  type, bind(c) :: c_cell_materials
    type(c_ptr) :: material, density, material_layout, density_layout
    integer(c_int32_t) :: first
  end type

  type, bind(c) :: c_part
    type(c_ptr) :: material, fraction, density, fraction_layout, density_layout
  end type

  type, bind(c) :: c_cell_tally
    type(c_ptr) :: mean, std_err, mean_layout, std_err_layout
  end type

  type, bind(c) :: c_zone_tally
    real(c_double) :: mean, std_err
    integer(c_int64_t) :: nuclides, groups
    type(c_ptr) :: bins, names
  end type

  type, bind(c) :: c_state
    real(c_double) :: time = 0
    integer(c_int64_t) :: steps_taken = 0
    type(c_axis) :: mesh(3)
    type(c_block) :: block
  end type
end module
