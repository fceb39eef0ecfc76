#include "laws.h"

#include <fmt/format.h>

#include "neutral/io/text.h"

namespace neutral::io {
namespace {

using h5::Object;
using h5::Rows;
using nuclear::Distribution;
using nuclear::Interpolation;

/// From ENDF's regions, each of which ends at a point counted from 1. With no regions all is linear.
std::vector<Interpolation> intervals_of(const Object& owner, std::span<const std::int32_t> ends,
                                        std::span<const std::int32_t> codes, std::size_t points) {
  if (ends.size() != codes.size()) owner.fail("has unequal counts of breakpoints and interpolation codes");
  std::vector<Interpolation> between;
  std::size_t region = 0;
  for (std::int64_t upper = 2; upper <= static_cast<std::int64_t>(points) && !codes.empty(); ++upper) {
    while (region + 1 < ends.size() && ends[region] < upper) ++region;
    // Between incident energies, a tens digit names a way of scaling. We always scale to the interpolated ends.
    const std::int32_t code = codes[region] % 10;
    if (code < 1 || code > 5 || codes[region] > 25) {
      owner.fail(fmt::format("has the unknown interpolation code {}", codes[region]));
    }
    between.push_back(static_cast<Interpolation>(code));
  }
  return between;
}

/// A dataset whose tables lie end to end.
class Tables {
 public:
  Tables(const Object& dataset, std::size_t rows, std::vector<std::int32_t> offsets)
      : dataset_(dataset), rows_(dataset.rows(rows)), offsets_(std::move(offsets)) {
    offsets_.push_back(static_cast<std::int32_t>(rows_.length));
    for (std::size_t n = 0; n < count(); ++n) {
      if (offsets_[n] < 0 || offsets_[n] >= offsets_[n + 1]) dataset.fail("has offsets that do not fit its tables");
    }
  }

  [[nodiscard]] std::size_t count() const { return offsets_.size() - 1; }
  [[nodiscard]] std::vector<double> row(std::size_t table, std::size_t number) const {
    return {rows_[number].begin() + offsets_[table], rows_[number].begin() + offsets_[table + 1]};
  }
  /// Code 0 marks a table that is all discrete.
  [[nodiscard]] Distribution distribution(std::size_t table, std::int32_t code, std::int32_t lines = 0) const {
    if (code < 0 || code > 2) dataset_.fail(fmt::format("has a table with the unknown interpolation code {}", code));
    return {row(table, 0), row(table, 1), row(table, 2), code == 1,
            code == 0 ? offsets_[table + 1] - offsets_[table] : lines};
  }
  /// An attribute that has a number for each table.
  [[nodiscard]] std::vector<std::int32_t> each(const char* attribute) const {
    std::vector<std::int32_t> values = dataset_.wholes(attribute);
    if (values.size() != count()) dataset_.fail(fmt::format("has not one {} for each table", attribute));
    return values;
  }

 private:
  const Object& dataset_;
  Rows rows_;
  std::vector<std::int32_t> offsets_;
};

nuclear::Spectra read_spectra(const Object& law, const Tables& tables) {
  const Object incident = law / "energy";
  nuclear::Spectra spectra{.energy_ev = incident.values()};
  const std::vector<std::int32_t> regions = incident.wholes("interpolation");  // the ends, then the codes
  const std::size_t half = regions.size() / 2;
  spectra.between = intervals_of(incident, std::span(regions).first(half), std::span(regions).subspan(half),
                                 spectra.energy_ev.size());
  const std::vector<std::int32_t> codes = tables.each("interpolation");
  const std::vector<std::int32_t> lines = tables.each("n_discrete_lines");
  for (std::size_t n = 0; n < tables.count(); ++n)
    spectra.outgoing.push_back(tables.distribution(n, codes[n], lines[n]));
  return spectra;
}

nuclear::KalbachMann read_kalbach_mann(const Object& group) {
  const Object dataset = group / "distribution";
  const Tables tables(dataset, 5, dataset.wholes("offsets"));
  nuclear::KalbachMann law{.spectra = read_spectra(group, tables)};
  for (std::size_t n = 0; n < tables.count(); ++n) {
    law.r.push_back(tables.row(n, 3));
    law.a.push_back(tables.row(n, 4));
  }
  return law;
}

nuclear::Correlated read_correlated(const Object& group) {
  const Object dataset = group / "energy_out";
  const Tables tables(dataset, 5, dataset.wholes("offsets"));
  nuclear::Correlated law{.spectra = read_spectra(group, tables)};
  std::vector<std::int32_t> offsets;
  for (std::size_t n = 0; n < tables.count(); ++n) {
    for (const double offset : tables.row(n, 4)) offsets.push_back(dataset.to_whole("offset of cosines", offset));
  }
  const Object mu = group / "mu";
  const Tables cosines(mu, 3, std::move(offsets));
  std::size_t next = 0;
  for (std::size_t n = 0; n < tables.count(); ++n) {
    std::vector<Distribution>& row = law.cosines.emplace_back();
    for (const double code : tables.row(n, 3)) {
      row.push_back(cosines.distribution(next++, dataset.to_whole("interpolation code", code)));
    }
  }
  return law;
}

decltype(nuclear::Uncorrelated::energy) read_energy(const Object& law) {
  const std::string type = law.text("type");
  if (type == "level") return nuclear::Level{law.number("threshold"), law.number("mass_ratio")};
  if (type == "maxwell") return nuclear::Maxwell{read_function(law / "theta"), law.number("u")};
  if (type == "evaporation") return nuclear::Evaporation{read_function(law / "theta"), law.number("u")};
  if (type == "watt") return nuclear::Watt{read_function(law / "a"), read_function(law / "b"), law.number("u")};
  if (type == "madland-nix")
    return nuclear::MadlandNix{law.number("efl"), law.number("efh"), read_function(law / "xy")};
  if (type != "continuous")
    law.fail(fmt::format("has the energy law {}, which is not one for neutrons", excerpt(type)));
  const Object dataset = law / "distribution";
  return read_spectra(law, Tables(dataset, 3, dataset.wholes("offsets")));
}

decltype(nuclear::Law::form) read_form(const Object& law) {
  const std::string type = law.text("type");
  if (type == "uncorrelated") return nuclear::Uncorrelated{read_energy(law / "energy"), read_angles(law)};
  if (type == "kalbach-mann") return read_kalbach_mann(law);
  if (type == "correlated") return read_correlated(law);
  if (type != "nbody") law.fail(fmt::format("has the unknown law {}", excerpt(type)));
  return nuclear::NBody{law.whole("n_particles"), law.number("total_mass"), law.number("atomic_weight_ratio"),
                        law.number("q_value")};
}

}  // namespace

nuclear::Function read_function(const Object& dataset) {
  const std::string type = dataset.text("type");
  if (type == "Polynomial" || type == "constant") return nuclear::Polynomial{dataset.values()};
  if (type != "Tabulated1D") dataset.fail(fmt::format("is a function of the unknown type {}", excerpt(type)));
  const Rows rows = dataset.rows(2);
  return nuclear::Tabulated{
      {rows[0].begin(), rows[0].end()},
      {rows[1].begin(), rows[1].end()},
      intervals_of(dataset, dataset.wholes("breakpoints"), dataset.wholes("interpolation"), rows.length)};
}

nuclear::Angles read_angles(const Object& distribution) {
  if (!distribution.has("angle")) return {};
  const Object group = distribution / "angle";
  const Object mu = group / "mu";
  const Tables tables(mu, 3, mu.wholes("offsets"));
  const std::vector<std::int32_t> codes = tables.each("interpolation");
  nuclear::Angles angles{.energy_ev = (group / "energy").values()};
  for (std::size_t n = 0; n < tables.count(); ++n) angles.cosines.push_back(tables.distribution(n, codes[n]));
  return angles;
}

nuclear::Product read_product(const Object& product) {
  nuclear::Product neutrons{.yield = read_function(product / "yield")};
  if (product.text("emission_mode") == "delayed") {
    neutrons.decay_rate = product.number("decay_rate");
    if (!(neutrons.decay_rate > 0.0)) product.fail(fmt::format("has the decay rate {}", neutrons.decay_rate));
  }
  const std::int32_t count = product.whole("n_distribution");
  for (std::int32_t n = 0; n < count; ++n) {
    const Object group = product / fmt::format("distribution_{}", n);
    nuclear::Law& law = neutrons.laws.emplace_back();
    law.form = read_form(group);
    if (count > 1) law.applicability = read_function(group / "applicability");
  }
  return neutrons;
}

}  // namespace neutral::io
