! The host's arrays are passed as sections, without their ghost cells.
subroutine step_in_fortran(handle, density_address, heat_address, dt) bind(c)
  use, intrinsic :: iso_c_binding
  use neutral
  implicit none
  type(c_ptr), value :: handle, density_address, heat_address
  real(c_double), value :: dt
  real(c_double), pointer :: density(:, :, :), heat(:, :, :)
  type(neutral_solver) :: solver
  integer :: ghosts(3), first(3), last(3)

  solver%handle = handle
  ghosts = merge(2, 0, solver%cells() > 1)
  first = 1 + ghosts
  last = solver%cells() + ghosts
  call c_f_pointer(density_address, density, last + ghosts)
  call c_f_pointer(heat_address, heat, last + ghosts)
  call solver%set_density(density(first(1):last(1), first(2):last(2), first(3):last(3)))
  call solver%advance(dt)
  call solver%add_energy_deposition(heat(first(1):last(1), first(2):last(2), first(3):last(3)))
end subroutine
