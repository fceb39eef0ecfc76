#include "tally/responses.h"

#include <cmath>
#include <span>

#include "xs/evaluated/reactions.h"

namespace neutral::core {
namespace {

namespace mt = evaluated::mt;

constexpr std::int32_t radiative_capture = 102;
constexpr std::int32_t non_elastic = 3;

std::vector<std::int32_t> reactions_of(Score score) {
  switch (score) {
    case Score::energy_deposition:
      return {mt::local_heating};
    case Score::neutron_heating:
      return {mt::heating};
    case Score::absorption:
      return {mt::absorption};
    case Score::fissions:
      return {mt::fission};
    case Score::tritons:
      return {mt::tritons};
    case Score::helium:
      return {mt::helium_3, mt::helium_4};
    case Score::damage_energy:
      return {mt::damage};
    default:
      return {reaction_number(score)};
  }
}

/// Which of the four channels a reaction is the sum of. Probability tables, and table materials, know only those.
evaluated::Partials channels_of(std::int32_t reaction) {
  const bool all_but_elastic = reaction == mt::total || reaction == non_elastic;
  const bool absorbs = all_but_elastic || reaction == mt::absorption;
  const auto one_if = [](bool counted) { return counted ? 1.0 : 0.0; };
  return {one_if(reaction == mt::total || reaction == mt::elastic), one_if(all_but_elastic),
          one_if(absorbs || reaction == mt::fission),
          one_if(absorbs || reaction == mt::disappearance || reaction == radiative_capture)};
}

bool is_heating(std::int32_t reaction) { return reaction == mt::heating || reaction == mt::local_heating; }

/// In the heating column.
Curve curve_of(std::span<const Nucleus> nuclei, const std::vector<std::int32_t>& reactions) {
  std::vector<Curve> curves;
  for (const Nucleus& nucleus : nuclei) {
    for (const std::int32_t reaction : reactions) {
      if (nucleus.nuclide != nullptr) {
        curves.push_back(evaluated::make_curve(*nucleus.nuclide, reaction, 0.0, 0.0, nucleus.per_barn));
        continue;
      }
      const double scatter = is_heating(reaction) ? nucleus.loss : channels_of(reaction).elastic;
      const double capture = is_heating(reaction) ? 1.0 : channels_of(reaction).capture;
      curves.push_back(make_curve(nucleus.scatter, 0.0, 0.0, nucleus.per_barn * scatter));
      curves.push_back(make_curve(nucleus.capture, 0.0, 0.0, nucleus.per_barn * capture));
    }
  }
  return sum_curves(std::move(curves));
}

}  // namespace

std::int32_t Responses::add(const std::vector<Makeup>& makeups, Score score, bool by_nucleus) {
  const auto [entry, is_new] = known_.try_emplace({score, by_nucleus}, static_cast<std::int32_t>(records_.size()));
  if (!is_new) return entry->second;
  const std::vector<std::int32_t> reactions = reactions_of(score);
  std::int32_t first = 0;
  for (const auto& [name, nuclei, mixes] : makeups) {
    const auto count = by_nucleus ? 1 : static_cast<std::int32_t>(nuclei.size());
    for (std::span rest(nuclei); !rest.empty(); rest = rest.subspan(count), first += count) {
      add(curve_of(rest.first(count), reactions),
          {.times_energy = is_heating(reactions[0]) && rest[0].nuclide == nullptr,
           .follows = channels_of(reactions[0]),
           .first_nucleus = first,
           .end_nucleus = first + count});
    }
  }
  return entry->second;
}

std::int32_t Responses::add(const Response& response) {
  Table table{response.energy_ev, response.factor};
  table.energy_ev.insert(table.energy_ev.begin(), table.energy_ev.front());
  table.barns.insert(table.barns.begin(), 0.0);
  table.energy_ev.insert(table.energy_ev.end(), 2, std::nextafter(table.energy_ev.back(), infinity));
  table.barns.insert(table.barns.end(), {table.barns.back(), 0.0});
  add(make_curve(table, 0.0, 0.0, 1.0), {});
  return static_cast<std::int32_t>(records_.size()) - 1;
}

void Responses::add(const Curve& curve, ResponseRecord record) {
  record.first = static_cast<std::int32_t>(energies_.size());
  records_.push_back(record);
  const auto is_zero = [](const Row::Line& line) { return line.value == 0.0 && line.slope == 0.0; };
  for (const Row& row : curve) {
    if (&row != curve.data() && is_zero(row.heating) && is_zero(lines_.back())) continue;  // below a threshold
    energies_.push_back(row.energy_ev);
    lines_.push_back(row.heating);
  }
  energies_.push_back(infinity);
  lines_.emplace_back();
}

void Responses::index() {
  Grids grids;
  for (std::size_t n = 0; n < records_.size(); ++n) {
    const auto end = n + 1 < records_.size() ? static_cast<std::size_t>(records_[n + 1].first) : energies_.size();
    grids.emplace_back(&energies_[records_[n].first], end - records_[n].first - 1);
  }
  hash_ = std::make_unique<HashLookup>(std::move(grids));
}

}  // namespace neutral::core
