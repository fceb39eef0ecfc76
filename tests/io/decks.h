#pragma once

#include <functional>

#include "neutral/io/deck.h"
#include "scratch.h"

namespace neutral::test {

using Strings = std::vector<std::string>;

/// Reads a deck, with each of `changes` as a --set.
inline io::Deck load(const std::string& file, const Strings& changes = {}) {
  std::vector<io::Override> overrides;
  for (const std::string& change : changes) overrides.push_back(io::parse_set(change, file));
  return io::read_deck(file, overrides);
}

/// The message of the BadInput that `work` throws.
inline std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const io::BadInput& error) {
    return error.what();
  }
  return "nothing was refused";
}

/// One change to a good file, and what the message must hold.
struct Fault {
  const char* from;
  const char* to;
  const char* place;
  const char* reason;
};

inline const Component& first_component(const io::Deck& deck) {
  return std::get<Mixture>(deck.problem.materials.at(0).makeup).at(0);
}

}  // namespace neutral::test
