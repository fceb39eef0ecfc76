! A beam of neutrons heats a block of graphite, which expands.
program host
  use, intrinsic :: iso_fortran_env, only: real64
  use neutral
  implicit none
  integer, parameter :: nx = 40, ny = 20
  real(real64), parameter :: joules_per_ev = 1.602176634d-19
  ! The host's own arrays, with two layers of ghost cells.
  real(real64) :: density(-1:nx + 2, -1:ny + 2) = 1700  ! kg/m^3
  real(real64) :: heat(-1:nx + 2, -1:ny + 2) = 0        ! J/kg
  type(neutral_problem) :: problem
  type(neutral_solver) :: solver
  type(neutral_totals) :: totals
  integer :: step

  call problem%set_mesh(neutral_axis(0d0, 0.4d0, nx), neutral_axis(0d0, 0.2d0, ny))
  call problem%add_material("graphite", [neutral_component(mass_ratio=11.9d0, scatter=4.7d0, capture=0.003d0)])
  call problem%add_region("graphite", 1700d0, lower=[0d0, 0d0], upper=[0.4d0, 0.2d0])
  call problem%add_source(lower=[0d0, 0.05d0], upper=[0d0, 0.15d0], energy=2d6, beam=[1d0, 0d0, 0d0], rate=1d26)
  call problem%set_option("particles", 10000)
  call solver%init(problem)
  call problem%destroy()

  do step = 1, 5
    call solver%set_density(density(1:nx, 1:ny))
    call solver%advance(2d-8)
    call solver%add_energy_deposition(heat(1:nx, 1:ny), scale=joules_per_ev, per=neutral_per_mass)
    density = 1700/(1 + heat/7d7)
  end do

  call solver%get_totals(neutral_run, totals)
  call solver%destroy()
  print "(a, es22.16, a, es8.2, a)", "deposited ", totals%energy_deposition%mean, " +- ", &
    totals%energy_deposition%std_err, " eV"
  print "(a, es22.16, a)", "hottest cell ", maxval(heat), " J/kg"
end program
