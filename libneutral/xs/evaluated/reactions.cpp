#include "xs/evaluated/reactions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "neutral/error.h"

namespace neutral::core::evaluated {
namespace {

bool within(std::int32_t number, std::int32_t first, std::int32_t last) { return first <= number && number <= last; }

/// Heating and damage, in all and by reaction.
bool is_energy(std::int32_t number) { return within(number, 301, 450) || number == mt::local_heating; }

bool is_gas(std::int32_t number) { return within(number, 203, mt::helium_4); }

bool emits_charged_particle(std::int32_t number) {
  return number == 11 || within(number, 22, 25) || within(number, 28, 36) || within(number, 41, 45) ||
         within(number, 103, 117) || within(number, 600, 849);
}

/// The sum rules of the ENDF-6 manual, appendix B.
bool is_part_of(std::int32_t sum, std::int32_t part) {
  const Channel channel = channel_of(part);
  switch (sum) {
    case mt::total:
      return true;
    case mt::scattering:
      return channel == Channel::elastic || channel == Channel::inelastic;
    case mt::inelastic:
      return channel == Channel::inelastic;
    case 3:
      return channel != Channel::elastic;
    case 4:
      return within(part, 50, 91);
    case 16:
      return within(part, 875, 891);
    case mt::fission:
      return channel == Channel::fission;
    case mt::absorption:
      return channel == Channel::fission || channel == Channel::capture;
    case mt::disappearance:
      return channel == Channel::capture;
    default:  // (n,p) to (n,alpha) have fifty levels each
      return within(sum, 103, 107) && within(part - 50 * (sum - 103), 600, 649);
  }
}

/// A stored sum is rounded, so those that transport rests on are always made from their parts.
bool always_summed(std::int32_t number) {
  return number == mt::total || number == mt::fission || number == mt::absorption || number == mt::disappearance;
}

std::vector<double> values_of(const Nuclide& nuclide, std::int32_t number) {
  std::vector<double> sum(nuclide.energy_ev.size() + 1);
  const auto stored = std::ranges::find(nuclide.reactions, number, &nuclear::Reaction::mt);
  if (stored != nuclide.reactions.end() && !always_summed(number)) {
    accumulate(nuclide, *stored, sum);
    return sum;
  }
  for (const nuclear::Reaction& reaction : nuclide.reactions) {
    if (!reaction.redundant && (reaction.mt == number || is_part_of(number, reaction.mt))) {
      accumulate(nuclide, reaction, sum);
    }
  }
  return sum;
}

void require_stored(const Nuclide& nuclide, std::int32_t number) {
  if (std::ranges::find(nuclide.reactions, number, &nuclear::Reaction::mt) != nuclide.reactions.end()) return;
  if (is_energy(number)) {
    throw InputError("materials",
                     fmt::format("{} has no table of {} (MT {}). Use a library that was processed with it.",
                                 nuclide.name, within(number, 444, 447) ? "damage energy" : "heating", number));
  }
  if (!is_gas(number)) return;
  // A library leaves out a gas that a nuclide does not make. But with no gas at all, it was processed without them:
  // reactions such as the break-up of Li7 then make gases that their numbers do not show.
  const bool has_gases = std::ranges::any_of(nuclide.reactions, is_gas, &nuclear::Reaction::mt);
  for (const nuclear::Reaction& reaction : nuclide.reactions) {
    const bool telling = reaction.mt == number - 100 || is_part_of(number - 100, reaction.mt) ||
                         (!has_gases && emits_charged_particle(reaction.mt));
    if (telling && std::ranges::any_of(reaction.values, [](double barns) { return barns > 0.0; })) {
      throw InputError("materials",
                       fmt::format("{} has no table of gas production (MT {}), although its MT {} makes gas. "
                                   "Use a library that was processed with it.",
                                   nuclide.name, number, reaction.mt));
    }
  }
}

}  // namespace

bool can_be_scored(std::int32_t number) {
  constexpr std::array<std::array<std::int32_t, 2>, 12> reactions{{{1, 5},
                                                                   {11, 11},
                                                                   {16, 25},
                                                                   {27, 30},
                                                                   {32, 38},
                                                                   {41, 42},
                                                                   {44, 45},
                                                                   {50, 91},
                                                                   {101, 117},
                                                                   {152, 200},
                                                                   {600, 849},
                                                                   {875, 891}}};
  return is_energy(number) || is_gas(number) ||
         std::ranges::any_of(reactions, [&](const auto& range) { return within(number, range[0], range[1]); });
}

Channel channel_of(std::int32_t number) {
  constexpr std::array other_captures{155, 182, 191, 192, 193, 197};
  if (number == mt::elastic) return Channel::elastic;
  if (within(number, 18, 21) || number == 38) return Channel::fission;
  if (within(number, 101, 117) || within(number, 600, 849) || std::ranges::count(other_captures, number) > 0) {
    return Channel::capture;
  }
  return Channel::inelastic;
}

void accumulate(const Nuclide& nuclide, const nuclear::Reaction& reaction, std::vector<double>& sum) {
  const std::vector<double>& values = reaction.values;
  for (std::size_t n = 0; n < values.size(); ++n) {
    // Processing leaves a few cross sections just below zero.
    sum[reaction.threshold + n + 1] += is_energy(reaction.mt) ? values[n] : std::max(values[n], 0.0);
  }
  if (reaction.threshold > 0 || values.size() < 2) return;
  const double first_ev = nuclide.energy_ev[0];
  const double width = nuclide.energy_ev[1] - first_ev;
  const double at_zero = values[0] - (width > 0.0 ? (values[1] - values[0]) * (first_ev / width) : 0.0);
  sum[0] += is_energy(reaction.mt) ? at_zero : std::max(at_zero, 0.0);
}

Table cross_section(const Nuclide& nuclide, std::int32_t number) {
  require_stored(nuclide, number);
  Table table{{0.0}, values_of(nuclide, number)};
  table.energy_ev.insert(table.energy_ev.end(), nuclide.energy_ev.begin(), nuclide.energy_ev.end());
  return table;
}

}  // namespace neutral::core::evaluated
