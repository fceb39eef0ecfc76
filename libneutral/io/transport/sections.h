#pragma once

// The readers of a deck's tables. They check form; plan() and the Solver check the values' physical rules.

#include "neutral/io/deck.h"
#include "neutral/io/geometry.h"

namespace neutral::io {

/// [mesh] and [boundary].
Mesh read_bounded_mesh(const Node& root);
void read_materials(const Node& root, Deck& deck);
void read_regions(const Node& regions, Deck& deck);
void read_sources(const Node& sources, Deck& deck);
void read_tallies(const Node& tallies, Deck& deck);
RunSettings read_run(const Node& run, const Options& defaults = {});

void resample_tables(const Node& table_points, Problem& problem);
double table_bytes(Problem& problem);

/// Translates a .params deck into a TOML deck's tree. It applies the overrides that name its entries, and removes them.
Value translate_params(const std::filesystem::path& path, std::vector<Override>& overrides, InputFiles& files);

}  // namespace neutral::io
