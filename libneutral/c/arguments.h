#pragma once

// From what a C host passes to what the solver takes, and back. Each `key` is the argument's name in an error.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neutral.h"
#include "neutral/error.h"
#include "neutral/limits.h"
#include "neutral/names.h"
#include "neutral/solver.h"
#include "solver/require.h"

namespace neutral::c {

template <class T>
T* given(const std::string& key, T* pointer) {
  if (pointer == nullptr) throw InputError(key, "is null. It must be given.");
  return pointer;
}

template <class T>
std::span<T> items(const std::string& key, T* first, std::int64_t count) {
  core::require_count(key + " (its count)", count, 0, limits::particles);
  return {count > 0 ? given(key, first) : first, static_cast<std::size_t>(count)};
}

inline Vector vector_of(const double (&values)[3]) { return {values[0], values[1], values[2]}; }

template <class T>
bool is_set(const T (&values)[3]) {
  return values[0] != 0 || values[1] != 0 || values[2] != 0;
}

template <class Words>
std::string joined(const Words& words, std::string_view between) {
  std::string text;
  for (const auto& word : words) text.append(text.empty() ? "" : between).append(word);
  return text;
}

template <class Enum>
Enum named(const std::string& key, std::string_view text, std::string_view others = "") {
  if (const auto value = from_name<Enum>(text)) return *value;
  throw InputError(key, fmt::format("is '{}'. It must be one of {}{}.", text, joined(names_of<Enum>, ", "), others));
}

Score score_named(const std::string& key, std::string_view text);
/// The words of a list, which blanks or commas part. A null one is empty.
std::vector<std::string_view> words_of(const char* list);

/// Memory that the host releases with neutral_free().
void* allocate(std::size_t bytes);
char* allocate_text(const std::string& text);

neutral_mesh describe(const Mesh& mesh);
neutral_particle describe(const Particle& particle);

}  // namespace neutral::c
