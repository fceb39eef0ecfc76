#pragma once

// What the .params decks of all the mini-apps have: arch.params, a mesh, and numbered regions.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "neutral/io/node.h"
#include "neutral/io/override.h"

namespace neutral::io {

/// By the ending of its name.
bool is_params(const std::filesystem::path& deck);

/// True for a link that leads nowhere too, so that it is refused, and no default takes its place.
bool lies_beside(const std::filesystem::path& deck, const char* name);

/// Faults are thrown as BadInput.
class ParamsDeck {
 public:
  /// `own` are the package's entries, and `aliases` the keys of a TOML deck that stand for entries. It applies the
  /// overrides that name entries, and removes them.
  ParamsDeck(const std::filesystem::path& path, const Names& own, std::map<std::string, std::string> aliases,
             std::vector<Override>& overrides, InputFiles& files);
  ParamsDeck(const ParamsDeck&) = delete;
  ParamsDeck& operator=(const ParamsDeck&) = delete;
  ~ParamsDeck() = default;

  [[nodiscard]] const Node& root() const { return root_; }
  /// problem_0, problem_1, ...
  [[nodiscard]] const std::vector<Node>& regions() const { return regions_; }

  // These give values of the TOML deck that means the same.

  [[nodiscard]] Value mesh() const;
  /// The lower and upper of an entry's xpos, ypos, width and height, which are fractions of the domain.
  [[nodiscard]] Value box(const Node& entry) const;
  /// The same, moved so that it holds the centres of just those cells whose lower-left corners the entry's box holds.
  [[nodiscard]] Value box_by_corners(const Node& entry) const;
  /// [[regions]] of one `material`, from the entries that have any of the `keys`, and so must have all.
  [[nodiscard]] Value regions_of(const char* material, const Names& keys) const;
  [[nodiscard]] bool visit_dump() const;

 private:
  Value entries_;
  Node root_{entries_};
  std::vector<Node> regions_;
};

}  // namespace neutral::io
