! The Fortran modules. Usage: neutral_fortran_tests everything.toml
module fortran_tests
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use neutral
  use neutral_io
  implicit none
  integer, parameter :: nx = 6, ny = 5, nz = 4
  real(real64), parameter :: dt = 1d-8
  type(neutral_problem) :: problem
  type(neutral_solver) :: solver
  character(:), allocatable :: deck
  character(400) :: why
  integer :: stat, faults = 0
  integer(int64) :: seen(neutral_event_start:neutral_event_census) = 0, least_cell = huge(0)

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print "(2a)", "FAILED: ", what
    !$omp atomic
    faults = faults + 1
  end subroutine

  subroutine expect_refusal(part)
    character(*), intent(in) :: part
    call expect(stat == neutral_bad_input .and. index(why, part) > 0, "no '"//part//"' in: "//trim(why))
    why = ""
  end subroutine

  elemental logical function same(a, b)
    real(real64), intent(in) :: a, b
    same = transfer(a, 0_int64) == transfer(b, 0_int64)
  end function

  function step_and_heat(stepped) result(heat)
    type(neutral_solver), intent(inout) :: stepped
    real(real64) :: heat(nx, ny, nz)
    heat = 0
    call stepped%advance(dt)
    call stepped%add_energy_deposition(heat)
  end function

  !> everything.toml, by calls.
  subroutine describe_everything()
    real(real64), parameter :: hydrogen(2, 3) = reshape([1d-5, 20d0, 1d4, 18d0, 2d7, 0.5d0], [2, 3])
    character(12), parameter :: padded = "water"
    type(neutral_component) :: water(2)
    water(1) = neutral_component(1d0, atoms=2d0, capture=0.03d0, &
                                 scatter_table=neutral_table(hydrogen(1, :), hydrogen(2, :)))
    water(2) = neutral_component(15.9d0, scatter=3.8d0, capture_table=neutral_table([1d-5, 2d7], [0.01d0, 0.1d0]))
    call problem%destroy()
    call problem%set_mesh(neutral_axis(0d0, 0.3d0, nx), neutral_axis([0d0, 0.04d0, 0.1d0, 0.15d0, 0.2d0, 0.3d0]), &
                          neutral_axis(-0.1d0, 0.1d0, nz))
    call problem%set_boundary("x_min z_max", "reflective")
    call problem%add_material(padded, water)
    call problem%add_material("iron", [neutral_component(55.4d0, 3d0, 0.2d0)])
    call problem%add_one_speed_material("grey", scatter=0.02d0, absorb=0.01d0)
    call problem%add_region("water", 1000d0, [0d0, 0d0, -0.1d0], [0.3d0, 0.2d0, 0.1d0])
    call problem%add_region("iron", 7800d0, centre=[0.1d0, 0.12d0, 0.02d0], radius=0.07d0)
    call problem%add_region("grey", 500d0, centre=[0.22d0, 0.1d0, 0.03d0], radius=0.04d0, axis=[0d0, 1d0, 0d0], &
                            length=0.12d0)
    call problem%add_region("void", 0d0, centre=[0.02d0, 0.02d0, 0d0], radius=0.03d0, axis=[0d0, 0d0, 1d0])
    call problem%add_source(point=[0.11d0, 0.07d0, 0.01d0], energy=14.1d6, neutrons=3d0, time=1d-9)
    call problem%add_source([0d0, 0d0, -0.05d0], [0d0, 0.2d0, 0.05d0], watt=[0.988d6, 2.249d-6], &
                            cosine=[1d0, 0d0, 0d0], rate=2d8)
    call problem%add_source(point=[0.2d0, 0.25d0, -0.02d0], gaussian=[2.45d6, 1d5], beam=[0.1d0, -1d0, 0.2d0], &
                            rate=1d8, start=2d-9, stop=1.5d-8)
    call problem%add_source(point=[0.25d0, 0.05d0, 0.06d0], edges=[1d3, 1d5, 1d6], probabilities=[1d0, 3d0], &
                            neutrons=2d0)
    call problem%set_tallies("energy_deposition fluence")
    call problem%add_zone("wet", "energy_deposition absorption", [0.05d0, 0d0, -0.1d0], [0.3d0, 0.15d0, 0.05d0], &
                          material="water", group_edges=[0d0, 1d4, 1d6, 2d7], by_nuclide=.true.)
    call problem%add_zone("dose", "leakage", faces="x_max y_max", response=neutral_table([1d0, 2d7], [1d0, 5d0]))
    call problem%set_option("particles", 6d2)
    call problem%set_option("batches", 4)
    call problem%set_option("seed", 9007199254740993_int64)
    call problem%set_option("rng", "threefry")
    call problem%set_option("energy_floor", 0.5d0)
    call solver%init(problem)
  end subroutine

  subroutine test_calls_give_the_bits_of_the_deck()
    type(neutral_problem) :: from_deck
    type(neutral_solver) :: expected
    type(neutral_zone_tally) :: ours, theirs
    real(real64), allocatable :: times(:)
    character(:), allocatable :: warnings
    call neutral_read_deck(from_deck, deck, ["regions.1.sphere.radius=1e-3"])
    call neutral_get_deck_warnings(from_deck, warnings)
    call expect(index(warnings, "regions.1") > 0, "the deck's warnings")
    call neutral_read_deck(from_deck, deck)
    call neutral_get_time_edges(from_deck, times)
    call expect(all(same(times, [0d0, 1d-8, 3d-8])), "the deck's times")
    call expected%init(from_deck)
    call expect(all(same(step_and_heat(solver), step_and_heat(expected))), "the first step")
    call expect(all(same(step_and_heat(solver), step_and_heat(expected))), "the second step")
    call solver%get_zone_tally("dose", "leakage", neutral_run, ours)
    call expected%get_zone_tally("dose", "leakage", neutral_run, theirs)
    call expect(ours%total%mean > 0 .and. same(ours%total%mean, theirs%total%mean), "a zone of faces")
    call expect(size(ours%nuclides) == 0 .and. all(shape(ours%bins) == 1), "the shape of a plain zone")
    call solver%get_zone_tally("wet", "absorption", neutral_run, ours)
    call expected%get_zone_tally("wet", "absorption", neutral_run, theirs)
    call expect(all(shape(ours%bins) == [3, size(ours%nuclides)]), "the shape of a zone")
    call expect(any(index(ours%nuclides, "water") > 0), "the names of nuclides")
    call expect(all(same(ours%bins%mean, theirs%bins%mean)), "a zone's bins")
    call expect(abs(sum(ours%bins%mean)/ours%total%mean - 1) < 1d-12, "a zone's total")

    call neutral_read_deck(from_deck, deck, ["run.batches=1     ", "run.particles=1000"])
    call expected%init(from_deck)
    call expect(option(expected, "batches") == "1" .and. option(expected, "particles") == "1000", "overrides")
    call expected%destroy()
    call from_deck%destroy()
  end subroutine

  character(20) function option(asked, name)
    type(neutral_solver), intent(in) :: asked
    character(*), intent(in) :: name
    character(:), allocatable :: text
    call asked%get_option(name, text)
    option = text
  end function

  !> Each member is held to a sum that the others give, so one out of place would show.
  subroutine test_records_hold_together()
    type(neutral_report) :: report
    type(neutral_totals) :: totals
    type(neutral_plan) :: plan
    type(neutral_particle), allocatable :: census(:)
    real(real64) :: mean(nx, ny, nz), std_err(nx, ny, nz)
    real(real64), allocatable :: y(:)
    character(:), allocatable :: choices
    integer :: number
    call solver%advance(dt, report)
    associate (w => report%weight)
      call expect(abs(w%born - (3 + 2 + 0.8d0 + 2)) < 1d-12, "the sources' neutrons")
      call expect(abs(w%start + w%born + w%collisions + w%games - w%leaked - w%cutoff - w%end) < 1d-12, "the ledger")
    end associate
    call solver%get_totals(neutral_last_step, totals)
    call expect(same(totals%leakage%mean, report%totals%leakage%mean), "the report's totals")
    call expect(abs(sum(totals%leakage_by_face%mean) - report%weight%leaked) < 1d-12, "leakage by face")
    call solver%get_tally("energy_deposition", neutral_run, mean, std_err)
    call expect(abs(sum(mean)/totals%energy_deposition%mean - 1) < 1d-12, "a tally's sum")
    call expect(all(std_err >= 0 .and. std_err <= 1.000001d0*mean) .and. any(std_err > 0), "a tally's errors")

    call solver%get_census(census)
    call problem%get_edges(2, y)
    call expect(size(census) == report%alive .and. abs(sum(census%weight)/4 - report%weight%end) < 1d-12, "the census")
    call expect(minval(census%batch) == 1 .and. maxval(census%batch) == 4, "batches count from 1")
    call expect(all(y(census%cell(2)) <= census%position(2) .and. census%position(2) <= y(census%cell(2) + 1)), &
                "cells count from 1")
    call expect(all(same(solver%edges(2), y)) .and. same(solver%time(), dt) .and. solver%steps_taken() == 1, "the state")
    call expect(all(solver%cells() == [nx, ny, nz]) .and. all(solver%first_cell() == 1), "the cells")
    call problem%get_material_number("iron", number)
    call problem%get_plan(plan)
    call problem%get_choices("lookup", choices)
    call expect(number == 2 .and. plan%memory_bytes > 0 .and. index(choices, "hash") > 0, "questions to the problem")
  end subroutine

  subroutine test_sections()
    type :: cell
      real(real64) :: density, heat
      integer :: flag
    end type
    type(cell), allocatable :: cells(:, :, :)
    real(real64), allocatable :: ghosted(:, :, :), heat(:, :, :), state(:, :, :, :)
    real(real64) :: density(nx, ny, nz), expected(nx, ny, nz)
    integer :: n
    density = reshape([(500d0 + 7*n, n=1, size(density))], shape(density))
    call solver%set_density(density)
    expected = step_and_heat(solver)

    allocate (ghosted(-1:nx + 2, -1:ny + 2, -1:nz + 2), source=-1d0)
    ghosted(1:nx, 1:ny, 1:nz) = density
    call retake()
    call solver%set_density(ghosted, ghosts=2)
    call expect(all(same(step_and_heat(solver), expected)), "a whole array with ghosts")
    allocate (heat, mold=ghosted)
    heat = 0
    call solver%add_energy_deposition(heat(0:nx + 1, 0:ny + 1, 0:nz + 1), ghosts=1)
    call expect(all(same(heat(1:nx, 1:ny, 1:nz), expected)) .and. count(heat > 0) == count(expected > 0), "ghosts")

    call retake()
    call solver%set_density(0.5d0*(density + density))
    call expect(all(same(step_and_heat(solver), expected)), "an expression")

    allocate (state(2, 2*nx, ny, 0:nz), source=0d0)
    state(1, 1::2, ny:1:-1, 1:) = density
    call retake()
    call solver%set_density(state(1, 1::2, ny:1:-1, 1:))
    call solver%advance(dt)
    call solver%add_energy_deposition(state(2, 2::2, :, nz:1:-1))
    call expect(all(same(state(2, 2::2, :, nz:1:-1), expected)), "strided and reversed sections")

    allocate (cells(nx, ny, nz), source=cell(0d0, 0d0, 7))
    cells%density = density
    call retake()
    call solver%set_density(cells%density)
    call solver%advance(dt)
    call solver%add_energy_deposition(cells%heat)
    call expect(all(same(cells%heat, expected)) .and. all(cells%flag == 7), "a member of each cell")
  contains
    subroutine retake()
      call solver%undo_step()
      call solver%set_density(0*density)
    end subroutine
  end subroutine

  !> Cells that are wholly of one material are the same, whether they are given by number or as a mixture.
  subroutine test_materials_by_cell_in_3d()
    real(real64) :: share(0:nx + 1, 0:ny + 1, 0:nz + 1, 2), expected(nx, ny, nz), heat(nx, ny, nz, 2)
    integer :: material(0:nx + 1, 0:ny + 1, 0:nz + 1), n
    call problem%destroy()
    call problem%set_mesh(neutral_axis(0d0, 0.3d0, nx), neutral_axis(0d0, 0.3d0, ny), neutral_axis(0d0, 0.2d0, nz))
    call problem%add_one_speed_material("grey", scatter=0.02d0, absorb=0.01d0, mixes=.true.)
    call problem%add_one_speed_material("white", scatter=0.03d0, mixes=.true.)
    call problem%add_source(lower=[0d0, 0d0, 0d0], upper=[0.3d0, 0.3d0, 0.2d0], energy=1d6, neutrons=1d0)
    call problem%set_option("particles", 3200)
    material = reshape([(mod(mod(n, 7), 3), n=1, size(material))], shape(material))
    share(:, :, :, 1) = merge(1, 0, material == 1)
    share(:, :, :, 2) = merge(1, 0, material == 2)

    call solver%init(problem)
    call solver%set_materials(material, 0*share(:, :, :, 1) + 900, ghosts=1)
    expected = step_and_heat(solver)
    call expect(all((expected > 0) .eqv. (material(1:nx, 1:ny, 1:nz) == 1)), "only the first material absorbs")

    call solver%init(problem)
    call solver%set_mixture(["grey ", "white"], share, 900*share, ghosts=1)
    call expect(all(same(step_and_heat(solver), expected)), "a mixture whose last dimension is the material")
    heat = 0
    call solver%add_energy_deposition(heat(:, :, :, 1), material="grey")
    call solver%add_energy_deposition(heat(:, :, :, 2), material="white")
    call expect(maxval(abs(heat(:, :, :, 1) - expected) + heat(:, :, :, 2)) < 1d-12*maxval(expected), "the shares")
    call solver%get_material_tally("grey", neutral_run, heat(:, :, :, 2))
    call expect(maxval(abs(heat(:, :, :, 2) - expected)) < 1d-12*maxval(expected), "a material's tally")

    material(2, 2, 2) = 3
    call solver%set_materials(material, share(:, :, :, 1), ghosts=1, stat=stat, errmsg=why)
    call expect_refusal("material 3")
  end subroutine

  !> A copy would have another address, and unit stride.
  subroutine test_sections_are_not_copied()
    use, intrinsic :: iso_c_binding, only: c_associated, c_loc
    use neutral_views, only: view, view_of
    real(real64), target :: array(-1:8, -1:7)
    type(view) :: found
    array = 0
    found = view_of(array(1:6:2, 5:1:-1))
    call expect(c_associated(found%first, c_loc(array(1, 5))) .and. all(found%stride(:2) == [2, -10]), "no copy")
  end subroutine

  subroutine test_errors()
    type(neutral_solver) :: unstarted
    real(real64) :: expected(nx, ny, nz), wrong(nz, ny, nx), flat(nx*ny*nz), four(nx, ny, nz, 2)
    expected = step_and_heat(solver)
    wrong = 1
    flat = 1
    four = 1
    call problem%add_region("iron", 1d0, [0d0], [1d0, 1d0], stat=stat, errmsg=why)
    call expect_refusal("add_region: lower has 1 numbers")
    call problem%add_region("iron", 1d0, upper=[1d0, 1d0, 1d0], stat=stat, errmsg=why)
    call expect_refusal("add_region: a box needs both")
    call problem%add_region("iron", 1d0, radius=1d0, stat=stat, errmsg=why)
    call expect_refusal("needs both centre and radius")
    call problem%add_zone("half", "fluence", upper=[1d0, 1d0, 1d0], stat=stat, errmsg=why)
    call expect_refusal("add_zone: a box needs both")
    call problem%add_source(energy=1d6, rate=1d0, stat=stat, errmsg=why)
    call expect_refusal("add_source: it needs one place")
    call problem%add_source(point=[0.1d0, 0.1d0], energy=1d6, rate=1d0, stat=stat, errmsg=why)
    call expect_refusal("point has 2 numbers")
    call problem%add_source(by_cell=.true., energy=1d6, beam=[1d0, 0d0], stat=stat, errmsg=why)
    call expect_refusal("beam has 2 numbers")
    call problem%add_source(by_cell=.true., energy=1d6, cosine=[0d0, 0d0, 0d0], stat=stat, errmsg=why)
    call expect_refusal("cosine is all zeros")
    call problem%add_source(edges=[1d0, 2d0], probabilities=[1d0, 1d0], rate=1d0, stat=stat, errmsg=why)
    call expect_refusal("edges that are one more")
    call problem%add_zone("odd", "fluence", response=neutral_table([1d0, 2d0], [1d0]), stat=stat, errmsg=why)
    call expect_refusal("2 energies and 1 values")
    call problem%set_option("particles", "many", stat, why)
    call expect_refusal("run.particles: is 'many'")
    call neutral_read_deck(problem, "missing.toml", stat=stat, errmsg=why)
    call expect_refusal("missing.toml")
    call neutral_add_evaluated_material(problem, "ice", [neutral_amount("H1", 2d0)], cross_sections="missing.xml", &
                                        stat=stat, errmsg=why)
    call expect_refusal("missing.xml")
    call unstarted%advance(dt, stat=stat, errmsg=why)
    call expect_refusal("init must succeed first")

    call solver%init(problem)
    call solver%set_density(wrong, stat=stat, errmsg=why)
    call expect_refusal("set_density: the array is 4 by 5 by 6, from x onwards. It must be 6 by 5 by 4")
    call solver%set_density(four(:, :, :, 1), ghosts=1, stat=stat, errmsg=why)
    call expect_refusal("It must be 8 by 7 by 6")
    call solver%set_density(flat, stat=stat, errmsg=why)
    call expect_refusal("another rank")
    call solver%set_density(four, stat=stat, errmsg=why)
    call expect_refusal("another rank")
    call solver%add_energy_deposition(four(:, :, 1:0, 1), stat=stat, errmsg=why)
    call expect_refusal("is 6 by 5 by 0")
    call solver%get_tally("fluence", neutral_run, four(:, :, :, 1), wrong, stat=stat, errmsg=why)
    call expect_refusal("tally: std_err: the array is 4 by 5 by 6")
    call solver%set_mixture(["water"], four, four, stat=stat, errmsg=why)
    call expect_refusal("as long as materials")
    call solver%advance(dt, monitor=give_up, stat=stat)
    call expect(stat == neutral_cancelled, "a monitor cancels")
    call expect(all(same(step_and_heat(solver), expected)), "errors change nothing")

    why = "untouched"
    call solver%undo_step(stat, why)
    call expect(stat == neutral_ok .and. why == "untouched", "success leaves errmsg alone")
    call solver%destroy()
    call solver%destroy()
  end subroutine

  logical function give_up(done)
    real(real64), intent(in) :: done
    give_up = done < 0
  end function

  subroutine count_event(observation)
    type(neutral_observation), intent(in) :: observation
    seen(observation%event) = seen(observation%event) + 1
    least_cell = min(least_cell, minval(observation%particle%cell))
  end subroutine

  subroutine test_observer()
    type(neutral_report) :: report
    call problem%set_observer(count_event)
    call solver%init(problem)
    call solver%advance(dt, report)
    call expect(all(seen(:neutral_event_collision) == [600_int64, report%facets, report%collisions]), "an observer")
    call expect(least_cell == 1, "an observer's cells count from 1")
  end subroutine

  subroutine test_steady_solve_on_evaluated_data()
    type(neutral_report) :: report
    real(real64) :: expected
    call get_environment_variable("OPENMC_CROSS_SECTIONS", why)
    if (why == "") then
      print "(a)", "Evaluated data is not tested: set OPENMC_CROSS_SECTIONS."
      return
    end if
    ! Between mirrors, every neutron is absorbed in the end.
    expected = 5
    call problem%destroy()
    call problem%set_mesh(neutral_axis(0d0, 1d0, 1), neutral_axis(0d0, 1d0, 1))
    call problem%set_boundary("x_min x_max y_min y_max", "reflective")
    call neutral_add_evaluated_material(problem, "hydride", [neutral_amount("H1", 1d0)], [neutral_amount("Li", 7d0)], &
                                        [neutral_amount("Li6", 0.6d0)], by_mass=.true., temperature=293.6d0)
    call problem%add_region("hydride", 780d0, [0d0, 0d0], [1d0, 1d0])
    call problem%add_source(point=[0.5d0, 0.5d0], energy=1d3, neutrons=expected)
    call problem%set_option("particles", 160)
    call problem%set_option("capture", "analog")
    call solver%init(problem)
    call solver%advance(neutral_steady, report)
    call expect(abs(report%weight%collisions + expected) < 1d-12 .and. report%alive == 0, "a steady solve")
  end subroutine

  subroutine test_threads()
    real(real64) :: alone(nx, ny, nz)
    integer :: n
    alone = step_and_heat(solver)
    !$omp parallel do num_threads(3)
    do n = 1, 6
      call run_own_solver(alone)
    end do
  end subroutine

  subroutine run_own_solver(expected)
    real(real64), intent(in) :: expected(:, :, :)
    type(neutral_solver) :: own
    call own%init(problem)
    call expect(all(same(step_and_heat(own), expected)), "solvers in the host's threads")
    call own%destroy()
  end subroutine
end module

program run_fortran_tests
  use fortran_tests
  implicit none
  call get_command_argument(1, why)
  deck = trim(why)
  if (deck == "--without-stat") call solver%advance(dt)

  call run(test_calls_give_the_bits_of_the_deck)
  call run(test_records_hold_together)
  call run(test_sections)
  call run(test_materials_by_cell_in_3d)
  call run(test_sections_are_not_copied)
  call run(test_errors)
  call run(test_observer)
  call run(test_steady_solve_on_evaluated_data)
  call run(test_threads)
  call solver%destroy()
  call problem%destroy()
  if (faults > 0) error stop
contains
  subroutine run(test)
    procedure(test_errors) :: test
    call describe_everything()
    call test()
  end subroutine
end program
