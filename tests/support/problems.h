#pragma once

// The parts that test problems are made of.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "neutral/neutral.hpp"

namespace neutral::test {

inline constexpr double mev = 1e6;
/// A density at which nothing collides, so that track-length estimates are exact.
inline constexpr double thin = 1e-30;
/// How well results that depend on the neutron's mass can agree, whichever recent CODATA value is used.
inline constexpr double constants_tolerance = 1e-8;

/// In m/s.
double speed(double energy_ev);
/// The time in which a neutron of 1 MeV flies this far.
double time_to_fly(double metres);
/// The density at which one barn on every atom makes 1/m.
double density_of_unit_barn(double mass_ratio);

using Shape = std::array<std::int64_t, 3>;  ///< cells along each axis; 0 along z makes a 2D mesh
enum class Spacing { even, uneven };        ///< uneven cells differ in width by up to a factor of 5

Mesh make_mesh(const Box& box, const Shape& shape, Boundary all_faces, Spacing spacing = Spacing::even);
/// Vacuum at both ends of x, and 1 m^2 across, between mirrors.
Mesh slab(std::vector<double> x_edges);
/// One cell around the origin, from which nothing gets out.
Mesh infinite_medium();
void set_boundary(Mesh& mesh, Face face, Boundary boundary);

std::string describe(const Mesh& mesh);
Box extent(const Mesh& mesh);
/// The part of the mesh between two values of x.
Box layer(const Mesh& mesh, double x_from, double x_to);
/// Each cell's box, in the order [z][y][x]; 1 m deep in 2D.
std::vector<Box> cell_boxes(const Mesh& mesh);
double volume(const Box& box);

/// Values between `low` and `high`, even in the logarithm, the same on every call.
std::vector<double> scrambled(std::int64_t count, double low, double high);
CellValues by_cell(std::vector<double> values);

/// A pulse of one neutron of 1 MeV.
Source pulse(const Box& box, const Direction& direction = Isotropic{});
Source point_pulse(const Vector& point, const Direction& direction = Isotropic{});

using Makeup = decltype(Material::makeup);

/// These score both deposition and fluence.
Problem empty(const Mesh& mesh, const Source& source);
Problem filled(const Mesh& mesh, const Source& source, const Makeup& makeup,
               const std::variant<double, CellValues>& density = 1.0);
/// Adds a region with a material of its own.
void add_region(Problem& problem, const std::variant<Box, Sphere, Cylinder>& shape, const Makeup& makeup,
                const std::variant<double, CellValues>& density = 1.0);

/// A problem in which all kinds of event happen within a few steps of `medley_step`: void, thin and thick cells,
/// tables on different grids, leakage, reflection, and under standard physics several sources and the energy floor.
Problem medley(Physics physics, const Shape& shape, Spacing spacing = Spacing::even);
inline constexpr double medley_step = 6e-8;

}  // namespace neutral::test
