! The functions of neutral.h.
module neutral_c_functions
  use neutral_c_records
  use neutral_types
  implicit none

  interface
    type(c_ptr) function c_problem_create() bind(c, name="neutral_problem_create")
      import
    end function
    subroutine c_problem_destroy(problem) bind(c, name="neutral_problem_destroy")
      import
      type(c_ptr), value :: problem
    end subroutine
    type(c_ptr) function c_problem_message(problem) bind(c, name="neutral_problem_message")
      import
      type(c_ptr), value :: problem
    end function
    integer(c_int) function c_set_mesh(problem, mesh) bind(c, name="neutral_set_mesh")
      import
      type(c_ptr), value :: problem
      type(c_axis), intent(in) :: mesh(3)
    end function
    integer(c_int) function c_set_boundary(problem, faces, boundary) bind(c, name="neutral_set_boundary")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: faces(*), boundary(*)
    end function
    integer(c_int) function c_add_material(problem, material) bind(c, name="neutral_add_material")
      import
      type(c_ptr), value :: problem
      type(c_material), intent(in) :: material
    end function
    integer(c_int) function c_add_region(problem, region) bind(c, name="neutral_add_region")
      import
      type(c_ptr), value :: problem
      type(c_region), intent(in) :: region
    end function
    integer(c_int) function c_add_source(problem, source) bind(c, name="neutral_add_source")
      import
      type(c_ptr), value :: problem
      type(c_source), intent(in) :: source
    end function
    integer(c_int) function c_set_tallies(problem, scores, cell_errors) bind(c, name="neutral_set_tallies")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: scores(*)
      logical(c_bool), value :: cell_errors
    end function
    integer(c_int) function c_add_zone(problem, zone) bind(c, name="neutral_add_zone")
      import
      type(c_ptr), value :: problem
      type(c_zone), intent(in) :: zone
    end function
    integer(c_int) function c_set_option(problem, name, value) bind(c, name="neutral_set_option")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: name(*), value(*)
    end function
    integer(c_int) function c_set_option_number(problem, name, value) bind(c, name="neutral_set_option_number")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
    end function
    integer(c_int) function c_set_stream(problem, stream) bind(c, name="neutral_set_stream")
      import
      type(c_ptr), value :: problem, stream
    end function
    integer(c_int) function c_set_block(problem, block) bind(c, name="neutral_set_block")
      import
      type(c_ptr), value :: problem
      type(c_block), intent(in) :: block
    end function
    integer(c_int) function c_set_observer(problem, observer, context) bind(c, name="neutral_set_observer")
      import
      type(c_ptr), value :: problem, context
      type(c_funptr), value :: observer
    end function
    integer(c_int) function c_get_problem_mesh(problem, mesh) bind(c, name="neutral_get_problem_mesh")
      import
      type(c_ptr), value :: problem
      type(c_axis), intent(inout) :: mesh(3)
    end function
    integer(c_int) function c_get_material_number(problem, name, number) bind(c, name="neutral_get_material_number")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t), intent(inout) :: number
    end function
    integer(c_int) function c_get_choices(problem, option, choices) bind(c, name="neutral_get_choices")
      import
      type(c_ptr), value :: problem
      character(kind=c_char), intent(in) :: option(*)
      type(c_ptr), intent(inout) :: choices
    end function
    integer(c_int) function c_get_plan(problem, steady, plan) bind(c, name="neutral_get_plan")
      import
      type(c_ptr), value :: problem
      logical(c_bool), value :: steady
      type(neutral_plan), intent(inout) :: plan
    end function
  end interface

  interface
    type(c_ptr) function c_solver_create() bind(c, name="neutral_solver_create")
      import
    end function
    subroutine c_solver_destroy(solver) bind(c, name="neutral_solver_destroy")
      import
      type(c_ptr), value :: solver
    end subroutine
    type(c_ptr) function c_solver_message(solver) bind(c, name="neutral_solver_message")
      import
      type(c_ptr), value :: solver
    end function
    integer(c_int) function c_solver_init(solver, problem) bind(c, name="neutral_solver_init")
      import
      type(c_ptr), value :: solver, problem
    end function
    integer(c_int) function c_set_density(solver, density, layout) bind(c, name="neutral_set_density")
      import
      type(c_ptr), value :: solver, density
      type(c_layout), intent(in) :: layout
    end function
    integer(c_int) function c_set_materials(solver, cells) bind(c, name="neutral_set_materials")
      import
      type(c_ptr), value :: solver
      type(c_cell_materials), intent(in) :: cells
    end function
    integer(c_int) function c_set_mixture(solver, parts, count) bind(c, name="neutral_set_mixture")
      import
      type(c_ptr), value :: solver
      type(c_part), intent(in) :: parts(*)
      integer(c_int64_t), value :: count
    end function
    integer(c_int) function c_set_source(solver, source, strength, layout, per) bind(c, name="neutral_set_source")
      import
      type(c_ptr), value :: solver, strength
      integer(c_int64_t), value :: source
      type(c_layout), intent(in) :: layout
      integer(c_int), value :: per
    end function
    integer(c_int) function c_add_particles(solver, births, count) bind(c, name="neutral_add_particles")
      import
      type(c_ptr), value :: solver
      type(neutral_birth), intent(in) :: births(*)
      integer(c_int64_t), value :: count
    end function
    integer(c_int) function c_advance(solver, dt, report) bind(c, name="neutral_advance")
      import
      type(c_ptr), value :: solver
      real(c_double), value :: dt
      type(neutral_report), intent(inout) :: report
    end function
    integer(c_int) function c_undo_step(solver) bind(c, name="neutral_undo_step")
      import
      type(c_ptr), value :: solver
    end function
    integer(c_int) function c_set_monitor(solver, monitor, context) bind(c, name="neutral_set_monitor")
      import
      type(c_ptr), value :: solver, context
      type(c_funptr), value :: monitor
    end function
    integer(c_int) function c_add_material_deposition(solver, material, heat, layout, scale, per) &
      bind(c, name="neutral_add_material_deposition")
      import
      type(c_ptr), value :: solver, material, heat
      type(c_layout), intent(in) :: layout
      real(c_double), value :: scale
      integer(c_int), value :: per
    end function
    integer(c_int) function c_get_tally(solver, score, period, tally) bind(c, name="neutral_get_tally")
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: score(*)
      integer(c_int), value :: period
      type(c_cell_tally), intent(in) :: tally
    end function
    integer(c_int) function c_get_material_tally(solver, material, period, tally) &
      bind(c, name="neutral_get_material_tally")
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: material(*)
      integer(c_int), value :: period
      type(c_cell_tally), intent(in) :: tally
    end function
    integer(c_int) function c_get_zone_tally(solver, zone, score, period, tally) bind(c, name="neutral_get_zone_tally")
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: zone(*), score(*)
      integer(c_int), value :: period
      type(c_ptr), intent(inout) :: tally
    end function
    integer(c_int) function c_get_totals(solver, period, totals) bind(c, name="neutral_get_totals")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: period
      type(neutral_totals), intent(inout) :: totals
    end function
    integer(c_int) function c_get_census(solver, particles, count) bind(c, name="neutral_get_census")
      import
      type(c_ptr), value :: solver
      type(c_ptr), intent(inout) :: particles
      integer(c_int64_t), intent(inout) :: count
    end function
    integer(c_int) function c_get_state(solver, state) bind(c, name="neutral_get_state")
      import
      type(c_ptr), value :: solver
      type(c_state), intent(inout) :: state
    end function
    integer(c_int) function c_get_option(solver, name, value) bind(c, name="neutral_get_option")
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(inout) :: value
    end function
    integer(c_int) function c_checkpoint(solver, bytes, size) bind(c, name="neutral_checkpoint")
      import
      type(c_ptr), value :: solver
      type(c_ptr), intent(inout) :: bytes
      integer(c_size_t), intent(inout) :: size
    end function
    integer(c_int) function c_restart(solver, bytes, size) bind(c, name="neutral_restart")
      import
      type(c_ptr), value :: solver
      integer(c_int8_t), intent(in) :: bytes(*)
      integer(c_size_t), value :: size
    end function
    integer(c_int) function c_write_checkpoint(solver, file) bind(c, name="neutral_write_checkpoint")
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: file(*)
    end function
    integer(c_int) function c_read_checkpoint(solver, file) bind(c, name="neutral_read_checkpoint")
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: file(*)
    end function
    integer(c_int) function c_refuse(solver, key, reason) bind(c, name="neutral_refuse")
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: key(*), reason(*)
    end function
  end interface
end module
