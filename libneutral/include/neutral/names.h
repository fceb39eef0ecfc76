#pragma once

// How decks, the command line and results spell each choice.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "neutral/options.h"
#include "neutral/problem.h"

namespace neutral {

/// The names of an enumeration's values, in their order.
template <class Enum>
inline constexpr std::nullptr_t names_of{};

template <>
inline constexpr auto names_of<Face> = std::to_array<std::string_view>({"x_min", "x_max", "y_min", "y_max", "z_min",
                                                                        "z_max"});
template <>
inline constexpr auto names_of<Boundary> = std::to_array<std::string_view>({"vacuum", "reflective"});
template <>
inline constexpr auto names_of<Score> = std::to_array<std::string_view>({"energy_deposition", "fluence",
                                                                         "neutron_heating", "absorption", "fissions",
                                                                         "tritons", "helium", "damage_energy",
                                                                         "leakage"});
template <>
inline constexpr auto names_of<Physics> = std::to_array<std::string_view>({"standard", "miniapp"});
template <>
inline constexpr auto names_of<Layout> = std::to_array<std::string_view>({"aos", "soa", "aosoa"});
template <>
inline constexpr auto names_of<TallyMode> = std::to_array<std::string_view>({"atomic", "private"});
template <>
inline constexpr auto names_of<Rng> = std::to_array<std::string_view>({"philox", "threefry", "pcg"});
template <>
inline constexpr auto names_of<Capture> = std::to_array<std::string_view>({"analog", "implicit"});
template <>
inline constexpr auto names_of<Schedule> = std::to_array<std::string_view>({"dynamic", "static"});
template <>
inline constexpr auto names_of<Simd> = std::to_array<std::string_view>({"avx512", "avx2", "scalar"});
template <>
inline constexpr auto names_of<Parallel> = std::to_array<std::string_view>({"replicated", "decomposed"});

template <class Enum>
constexpr std::string_view name(Enum value) {
  return names_of<Enum>.at(static_cast<std::size_t>(value));
}

/// A reaction's score is "mt" and its number.
inline std::string name(Score score) {
  const std::int32_t number = reaction_number(score);
  return number > 0 ? "mt" + std::to_string(number) : std::string(name<Score>(score));
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view text) {
  const auto& names = names_of<Enum>;
  const auto found = std::find(names.begin(), names.end(), text);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace neutral
