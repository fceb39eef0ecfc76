#pragma once

// The parts of a deck that describe fluids.

#include <vector>

#include "neutral/hydro.h"
#include "neutral/io/regions.h"
#include "neutral/io/simulation.h"

namespace neutral::hydro {

Material read_material(const io::Node& table);
/// `options` is the table that holds `courant` and `max_step`.
Problem read_problem(const Mesh& mesh, const io::Regions& regions, const std::optional<io::Node>& boundary,
                     const io::Node& options);
double read_max_step(const io::Node& options);

/// The host's memory that set_state() and its arguments take.
double start_bytes(const Problem& problem);
/// Starts from these, and the regions' materials and velocities. `energy` is internal, in J/kg.
void set_state(Solver& solver, const Problem& problem, const io::Regions& regions, const std::vector<double>& density,
               const std::vector<double>& energy);

/// Density, velocity, pressure, energy and, of several materials, their fractions.
std::vector<io::CellField> fields_of(const Solver& solver, const Mesh& mesh, const io::Regions& regions);

}  // namespace neutral::hydro
