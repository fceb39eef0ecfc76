#pragma once

// The one table of options, from which the command line, the deck's [run] table and the summary's `config` are made.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "neutral/io/mesh_file.h"
#include "neutral/io/node.h"
#include "neutral/io/override.h"
#include "neutral/options.h"

namespace neutral::io {

inline constexpr std::int64_t max_repeats = 1'000'000;

struct NamedFile {
  std::filesystem::path path;
  Origin origin;
};

struct RunSettings {
  Options options{};
  std::optional<std::int64_t> table_points{};
  std::optional<std::filesystem::path> cross_sections{};
  Output output{};
  std::optional<NamedFile> checkpoint{};
  std::optional<double> checkpoint_interval{};  ///< seconds on the wall; default: by what a checkpoint costs
  std::optional<NamedFile> restart{};

  // What the program is to do with the deck. The command line's own options of these names are not overrides.
  bool json = false;
  std::vector<std::string> vary{};
  std::optional<std::int64_t> repeat{};
  std::optional<std::int64_t> warmup{};
  std::optional<std::filesystem::path> csv{};
};

struct RunOption {
  enum class Role {
    sampling,  ///< picks the histories; a result records the value that was used
    problem,   ///< changes the histories; its default follows from the rest of the deck
    speed,     ///< leaves the answer as it is
    output,    ///< where the program's run keeps its result and its checkpoint
  };

  std::string_view name;  ///< as in the deck, with underscores
  Role role;
  std::string values;  ///< "N", "FILE", or the choices
  std::string_view help;
  void (*read)(const Node& node, RunSettings& settings);
  Value (*get)(const RunSettings& settings);  ///< empty where the option is unset

  /// "--block-size"
  [[nodiscard]] std::string flag() const;
  /// What `flag() text` on the command line does to a deck.
  [[nodiscard]] Override given(const std::string& text) const;
};

const std::vector<RunOption>& run_options();
Names option_names();

/// "run.block_size" for the name of an option, such as "block-size". Any other key is returned as it is.
std::string deck_key(std::string_view key);

/// The libraries stay loaded, since the trackers and lookups that they register are their code.
Plugins load_plugins(const std::vector<std::string>& files, const Origin& origin);

}  // namespace neutral::io
