#pragma once

// Particles that a host makes.

#include <span>
#include <vector>

#include "bank/census.h"
#include "physics/model.h"
#include "source/sources.h"

namespace neutral::core {

/// Throws InputError for the first that is not allowed in this mesh.
void require_births(std::span<const Birth> births, const Mesh& mesh, const SourceRange& range);

/// Adds them to `migrants`, batch by batch. `first` is the number of the first among all that any rank has added in
/// the run, and the model
/// is of the whole mesh.
void add_births(const Model& model, std::span<const Birth> births, std::int64_t first, std::int64_t batches,
                std::vector<Migrant>& migrants);

}  // namespace neutral::core
