"""A beam of neutrons heats a block of graphite, which expands."""

import numpy as np

from neutral import Even, Mesh, Nucleus, Problem, Region, Solver, Source

problem = Problem(
    Mesh(x=Even(0.0, 0.4, 40), y=Even(0.0, 0.2, 20)),
    materials={"graphite": Nucleus(mass_ratio=11.9, scatter=4.7, capture=0.003)},
    regions=[Region("graphite", 1700.0, lower=(0.0, 0.0), upper=(0.4, 0.2))],
    sources=[Source(energy=2e6, lower=(0.0, 0.05), upper=(0.0, 0.15), direction=(1, 0, 0), rate=1e26)],
)
solver = Solver(problem, particles=10_000)

# The host's own arrays, [y, x], with two layers of ghost cells.
JOULES_PER_EV = 1.602176634e-19
density = np.full((24, 44), 1700.0)  # kg/m^3
heat = np.zeros((24, 44))  # J/kg
inside = np.s_[2:-2, 2:-2]

for _ in range(5):
    solver.set_density(density[inside])
    solver.advance(2e-8)
    solver.add_energy_deposition(heat[inside], JOULES_PER_EV, per="mass")
    density[:] = 1700.0 / (1.0 + heat / 7e7)

total = solver.totals().energy_deposition
print(f"deposited {total.mean:.16E} +- {total.std_err:.2E} eV")
print(f"hottest cell {heat.max():.16E} J/kg")
