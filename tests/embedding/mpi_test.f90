! The module neutral_mpi, on two ranks or more.
program on_ranks
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08
  use neutral
  use neutral_mpi
  implicit none
  integer, parameter :: nx = 9, ny = 4
  real(real64) :: density(nx, ny), alone(nx, ny), heat(nx, ny)
  type(neutral_problem) :: problem
  type(neutral_solver) :: solver
  integer :: rank, ranks, level, first, last, stat, n
  character(300) :: why

  call neutral_set_communicator(problem, 0, stat, why)
  if (stat /= neutral_bad_input) error stop "a communicator was taken before MPI_Init"
  call MPI_Init_thread(MPI_THREAD_FUNNELED, level)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)

  density = reshape([(1000d0 + 10*n, n=1, nx*ny)], [nx, ny])
  call problem%set_mesh(neutral_axis(0d0, 0.3d0, nx), neutral_axis(0d0, 0.2d0, ny))
  call problem%add_material("graphite", [neutral_component(11.9d0, 4.7d0, 0.003d0)])
  call problem%add_region("graphite", 1700d0, [0d0, 0d0], [0.3d0, 0.2d0])
  call problem%add_source(point=[0.12d0, 0.11d0], energy=2d6, neutrons=1d0)
  call problem%set_option("particles", 1000)
  call step(1, nx)
  alone = heat

  call neutral_set_communicator(problem, MPI_COMM_WORLD%MPI_VAL)
  call step(1, nx)
  call expect(maxval(abs(heat - alone)) < 1d-12*maxval(alone), "replicated, by an integer communicator")

  first = nx*rank/ranks + 1
  last = nx*(rank + 1)/ranks
  call neutral_set_communicator(problem, MPI_COMM_WORLD)
  call problem%set_option("parallel", "decomposed")
  call problem%set_block([first, 1], [last, ny])
  call step(first, last)
  call expect(maxval(abs(heat(first:last, :) - alone(first:last, :))) < 1d-12*maxval(alone), "decomposed")
  call expect(all(solver%first_cell() == [first, 1, 1] .and. solver%cells() == [last - first + 1, ny, 1]), "the block")

  ! What is wrong on one rank alone is an error on all, and none is left waiting.
  call solver%set_density(density(first:last, :merge(ny - 1, ny, rank == 1)), stat=stat, errmsg=why)
  call expect(stat == neutral_bad_input .and. index(why, "by 3, from x onwards") > 0, "one rank's shape: "//why)
  call solver%add_energy_deposition(heat(first:last, :), per=merge(9, 0, rank == 0), stat=stat, errmsg=why)
  call expect(stat == neutral_bad_input .and. index(why, "per: is 9") > 0, "one rank's argument: "//why)
  call solver%advance(1d-8)

  call solver%destroy()
  call problem%destroy()
  call MPI_Finalize()

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop "FAILED: "//trim(what)
  end subroutine

  subroutine step(from, to)
    integer, intent(in) :: from, to
    heat = 0
    call solver%init(problem)
    call solver%set_density(density(from:to, :))
    call solver%advance(3d-8)
    call solver%add_energy_deposition(heat(from:to, :))
  end subroutine
end program
