#pragma once

// The parts of a deck that describe the conduction of heat.

#include <functional>
#include <vector>

#include "neutral/diffusion.h"
#include "neutral/io/regions.h"
#include "neutral/io/simulation.h"

namespace neutral::diffusion {

Problem read_problem(const Mesh& mesh, const std::optional<io::Node>& boundary);
/// `options` is the table that holds `tolerance` and `max_iterations`.
Options read_options(const io::Node& options, const io::SimulationDeck& deck);

/// Of a material's table, in J/kg/K and W/m/K.
double read_heat_capacity(const io::Node& material);
double read_conductivity(const io::Node& material);

// For each cell. A steady solve needs no capacity, in J/m^3/K, and no temperature to start from.
std::vector<double> cell_capacities(const io::Regions& regions, bool steady);
std::vector<double> cell_conductivities(const io::Regions& regions);
std::vector<double> cell_temperatures(const io::Regions& regions, bool steady);

/// A sink takes its power whatever is left, so a run that has one must be watched.
class SinkWatch {
 public:
  SinkWatch() = default;
  SinkWatch(const io::Regions& regions, const Mesh& mesh);

  /// If any cell's `heating` is negative, gets the temperatures, and throws RunError if one is below absolute zero.
  void check(const std::function<void(CellArray<double> into)>& get_temperature) const;

 private:
  const Mesh* mesh_ = nullptr;  ///< null without a sink
};

/// The heat that came in through each face that is held at a temperature.
io::Figures face_figures(const Problem& problem, const std::array<double, face_count>& heat, const std::string& units);

}  // namespace neutral::diffusion
