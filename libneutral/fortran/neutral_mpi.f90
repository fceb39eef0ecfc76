! The host's communicator, from `use mpi` or from `use mpi_f08`.
module neutral_mpi
  use mpi_f08, only: MPI_Comm
  use neutral_c_functions
  use neutral_interop, only: finish
  use neutral_problems, only: neutral_problem
  implicit none
  private
  public :: neutral_set_communicator

  !> Is collective, and duplicates `comm`.
  interface neutral_set_communicator
    module procedure set_by_number, set_by_type
  end interface

  interface
    integer(c_int) function c_set_communicator(problem, comm) bind(c, name="neutral_set_fortran_communicator")
      import
      type(c_ptr), value :: problem
      integer(c_int), value :: comm
    end function
  end interface

contains

  subroutine set_by_number(problem, comm, stat, errmsg)
    type(neutral_problem), intent(inout) :: problem
    integer, intent(in) :: comm
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call problem%create()
    call finish(c_set_communicator(problem%handle, int(comm, c_int)), c_problem_message(problem%handle), stat, errmsg)
  end subroutine

  subroutine set_by_type(problem, comm, stat, errmsg)
    type(neutral_problem), intent(inout) :: problem
    type(MPI_Comm), intent(in) :: comm
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_by_number(problem, int(comm%MPI_VAL), stat, errmsg)
  end subroutine
end module
