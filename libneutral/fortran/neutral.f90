! All of the Fortran interface, but for decks and evaluated data (neutral_io) and MPI (neutral_mpi).
module neutral
  use neutral_parts, only: neutral_axis, neutral_component, neutral_table
  use neutral_problems, only: neutral_problem
  use neutral_solvers, only: neutral_solver
  use neutral_types
  implicit none
end module
