! The constants and records that a host sees. They mirror those of neutral.h.
module neutral_types
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_int, c_int64_t
  implicit none
  private :: c_bool, c_double, c_int, c_int64_t

  enum, bind(c)  ! what `stat` is set to
    enumerator :: neutral_ok = 0, neutral_bad_input, neutral_failed, neutral_cancelled
    enumerator :: neutral_out_of_memory, neutral_busy
  end enum
  enum, bind(c)
    enumerator :: neutral_per_cell = 0, neutral_per_volume, neutral_per_mass
  end enum
  enum, bind(c)
    enumerator :: neutral_last_step = 0, neutral_run
  end enum
  enum, bind(c)
    enumerator :: neutral_event_start = 0, neutral_event_facet, neutral_event_collision, neutral_event_census
  end enum

  !> Infinity: as a step's length, it asks for a steady solve.
  real(c_double), parameter :: neutral_steady = transfer(int(z'7FF0000000000000', c_int64_t), 1.0_c_double)

  !> A mean over batches. With one batch its standard error is NaN.
  type, bind(c) :: neutral_estimate
    real(c_double) :: mean = 0, std_err = 0
  end type

  type, bind(c) :: neutral_totals
    type(neutral_estimate) :: energy_deposition    !< eV
    type(neutral_estimate) :: track_length         !< m
    type(neutral_estimate) :: absorption, leakage  !< neutrons
    type(neutral_estimate) :: leakage_by_face(6)   !< x_min, x_max, y_min, ...
  end type

  !> end = start + born + collisions + games - leaked - cutoff, to rounding.
  type, bind(c) :: neutral_ledger
    real(c_double) :: start = 0, born = 0, collisions = 0, leaked = 0, cutoff = 0, games = 0, end = 0
  end type

  type, bind(c) :: neutral_report
    integer(c_int64_t) :: facets = 0, collisions = 0, alive = 0
    real(c_double) :: seconds = 0   !< wall time
    type(neutral_ledger) :: weight  !< neutrons
    type(neutral_ledger) :: energy  !< eV
    type(neutral_totals) :: totals
  end type

  type :: neutral_zone_tally
    type(neutral_estimate) :: total
    type(neutral_estimate), allocatable :: bins(:, :)  !< (group, nuclide)
    character(32), allocatable :: nuclides(:)          !< none unless the zone is split by nuclide
  end type

  type, bind(c) :: neutral_birth
    real(c_double) :: position(3) = 0, direction(3) = 0, energy_ev = 0
    real(c_double) :: weight = 1  !< neutrons
    real(c_double) :: wait = 0    !< seconds after the step's start
  end type

  type, bind(c) :: neutral_particle
    real(c_double) :: position(3), direction(3), energy_ev
    real(c_double) :: weight  !< neutrons. Each batch stands for the whole source: divide a sum by their number.
    integer(c_int64_t) :: cell(3), batch  !< from 1
    real(c_double) :: wait                !< seconds until a delayed neutron sets out
    integer(c_int64_t) :: identity(2)     !< the key of its random numbers
  end type

  !> A particle at its start, or just after an event.
  type, bind(c) :: neutral_observation
    type(neutral_particle) :: particle
    integer(c_int) :: event
    real(c_double) :: elapsed  !< seconds since its first observation in this step
    logical(c_bool) :: last    !< it leaked, died or reached census
  end type

  !> Estimates of a solver's peak. Those of the device are 0 on a CPU.
  type, bind(c) :: neutral_plan
    real(c_double) :: memory_bytes = 0, device_memory_bytes = 0, device_memory_limit_bytes = 0
  end type

  abstract interface
    !> Is told the share of the step that is done, and cancels it by returning false.
    logical function neutral_monitor(done)
      import :: c_double
      real(c_double), intent(in) :: done
    end function

    subroutine neutral_observer(observation)
      import :: neutral_observation
      type(neutral_observation), intent(in) :: observation
    end subroutine
  end interface
end module
