#pragma once

// A deck of the program neutral, with the keys of the other two packages added.

#include <optional>

#include "coupled/coupling.h"
#include "neutral/io/deck.h"
#include "neutral/io/regions.h"
#include "neutral/io/simulation.h"

namespace neutral::coupled {

/// What is known before anything large is allocated. A package that is switched off has nothing here.
struct Deck {
  /// Throws BadInput or InputError.
  explicit Deck(io::SimulationDeck& common);

  [[nodiscard]] bool steady() const { return shared.time.edges.back() == infinity; }
  /// The packages, in the state that the deck starts them in.
  [[nodiscard]] Coupling start() const;
  /// `tree` as TOML, with what reading it as a transport deck has settled.
  [[nodiscard]] std::string text(const io::Value& tree) const;

  io::SimulationDeck& shared;
  io::Regions regions;
  std::optional<io::Deck> transport;
  std::optional<hydro::Problem> hydro;
  std::vector<Fluid> fluids;  ///< hydro's materials
  double max_hydro_step = infinity;
  std::optional<diffusion::Problem> diffusion;
  diffusion::Options diffusion_options;
};

}  // namespace neutral::coupled
