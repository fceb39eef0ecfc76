#pragma once

// What must hold for any bytes given to a parser. fuzz.sh searches for bytes that break it, and tests/io replays those.

#include <algorithm>
#include <cmath>
#include <fstream>

#include "neutral/io/deck.h"
#include "neutral/io/params.h"
#include "neutral/io/text.h"

namespace neutral::fuzz {

inline void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

inline void toml(const std::filesystem::path& file) {
  const std::string written = io::to_toml(io::read_toml(file));
  std::ofstream(file) << written;
  try {
    require(io::to_toml(io::read_toml(file)) == written, "a deck as run reads back the same");
  } catch (const io::BadInput& error) {
    // The parts of a dotted key within a list are written as tables within each other.
    const std::string_view message = error.what();
    require(message.ends_with(" parts.") || message.ends_with(" deep."), error.what());
  }
}

inline void params(const std::filesystem::path& file) {
  std::vector<io::Override> overrides;
  io::InputFiles files;
  const io::ParamsDeck deck(file, {"nparticles", "initial_energy", "source"}, {}, overrides, files);
  for (const io::Node& region : deck.regions()) {
    io::Value box = deck.box_by_corners(region);
    require(io::Node(box).at("lower").numbers() <= io::Node(box).at("upper").numbers(), "a box's corners are in order");
    static_cast<void>(deck.box(region));
  }
}

inline void table(const std::filesystem::path& file) {
  const auto [energies, barns] = io::read_table(file);
  require(energies.size() == barns.size() && energies.size() >= 2, "a table has pairs");
  require(std::is_sorted(energies.begin(), energies.end()), "its energies rise");
  require(std::all_of(barns.begin(), barns.end(), [](double one) { return std::isfinite(one) && one >= 0.0; }),
          "its values can be used");
}

/// Each line is given to --vary, and then to --set.
inline void overrides(const std::filesystem::path& file) {
  using Members = io::Value::Members;
  io::Value tree = Members{{"a", io::Value::Array{1.0, Members{{"b.c", true}}}}};
  const std::string text = io::read_text(file, io::max_deck_bytes);
  for (const std::string_view line : io::split(text, "\n")) {
    require(!io::parse_vary(line, file).empty(), "an axis has a value");
    const io::Override change = io::parse_set(line, file);
    io::assign(tree, change.key, change.value);
    require(io::describe(*io::follow(tree, change.key).value) == io::describe(change.value), "what is set is found");
  }
  static_cast<void>(io::to_toml(tree));
}

/// Throws if the parser of that name does anything but read the bytes or refuse them. It overwrites `scratch`.
inline void try_parser(std::string_view name, std::string_view bytes, const std::filesystem::path& scratch) {
  std::ofstream(scratch, std::ios::binary) << bytes;
  try {
    if (name == "toml") return toml(scratch);
    if (name == "params") return params(scratch);
    if (name == "table") return table(scratch);
    require(name == "overrides", "the parser is toml, params, table or overrides");
    overrides(scratch);
  } catch (const io::BadInput& error) {
    const std::string_view message = error.what();
    require(message.starts_with(scratch.string()) || message.starts_with("command line"), "a refusal names the place");
    require(std::none_of(message.begin(), message.end(), [](unsigned char c) { return c < ' '; }),
            "a refusal is one line, which cannot steer a terminal");
  }
}

}  // namespace neutral::fuzz
