! What a coupled code asks for beyond density, a step for each.
program tour
  use, intrinsic :: iso_fortran_env, only: int8, real64
  use neutral
  implicit none
  integer, parameter :: nx = 8, ny = 4
  character(8), parameter :: names(2) = ["steel   ", "graphite"]
  real(real64) :: reactions(nx, ny) = 0, share(2, nx, ny), density(2, nx, ny), steel_heat(nx, ny) = 0, dt = 4d-9
  integer :: material(nx, ny), i, j
  integer(int8), allocatable :: saved(:)
  type(neutral_problem) :: problem
  type(neutral_solver) :: solver
  type(neutral_report) :: report
  type(neutral_birth) :: births(64)

  call problem%set_mesh(neutral_axis(0d0, 0.4d0, nx), neutral_axis(0d0, 0.2d0, ny))
  call problem%add_material("steel", [neutral_component(55.4d0, scatter=3d0, capture=0.01d0)], mixes=.true.)
  call problem%add_material("graphite", [neutral_component(11.9d0, scatter=4.7d0, capture=0.003d0)], mixes=.true.)
  call problem%add_source(by_cell=.true., energy=14.1d6)
  call problem%set_option("particles", 2000)
  call solver%init(problem)

  ! A source by cell: a plasma in the first column.
  reactions(1, :) = [(1d20 + 1d18*(nx*j), j=0, ny - 1)]  ! in each m^3, each second
  call solver%set_source(1, reactions, per=neutral_per_volume)

  ! One material in each cell: a steel wall behind the plasma.
  material(1, :) = 0
  material(2:, :) = 1
  density(1, :, :) = 7800
  call solver%set_materials(material, density(1, :, :))
  call show("wall", deposit())

  ! Mixed cells: more steel, and less graphite, with each column.
  do i = 1, nx
    share(1, i, :) = 0.125d0*(i - 1)
  end do
  share(2, :, :) = 0.875d0 - share(1, :, :)
  density(2, :, :) = 1700
  call solver%set_mixture(names, share, density, dim=1)
  call solver%advance(dt)
  call solver%add_energy_deposition(steel_heat, per=neutral_per_mass, material="steel")
  call show("steel", steel_heat(3, 2))

  ! Particles of the host's own.
  births = neutral_birth(position=[0.2d0, 0.1d0, 0d0], direction=[1d0, 0d0, 0d0], energy_ev=2.45d6, weight=1d8)
  call solver%add_particles(births)
  call solver%advance(dt, report)
  call show("born", report%weight%born)

  ! A step that deposits more than the host can take is taken again, at half the length.
  do while (deposit() > 2d15)
    call solver%undo_step()
    dt = dt/2
  end do
  call show("time", solver%time())

  ! A checkpoint, to a file and to memory.
  call solver%write_checkpoint("tour.checkpoint")
  call solver%checkpoint(saved)
  call show("unbroken", deposit())
  call solver%restart(saved)
  deallocate (saved)
  call show("restarted", deposit())

  call solver%init(problem)
  call solver%read_checkpoint("tour.checkpoint")
  call show("from the file", deposit())

  call solver%destroy()
  call problem%destroy()

contains

  !> Takes a step.
  real(real64) function deposit()
    call solver%advance(dt, report)
    deposit = report%totals%energy_deposition%mean
  end function

  subroutine show(label, value)
    character(*), intent(in) :: label
    real(real64), intent(in) :: value
    print "(a, es23.16)", label, value
  end subroutine
end program
