#include "nuclide_file.h"

#include <fmt/format.h>

#include "laws.h"
#include "neutral/io/origin.h"
#include "neutral/io/text.h"

namespace neutral::io {
namespace {

using h5::Object;

constexpr double boltzmann_ev_per_kelvin = 8.617333262e-5;
constexpr std::int32_t elastic_mt = 2;

/// Calls read(group) with the nuclide's group.
template <class Read>
auto with_nuclide(const std::filesystem::path& file, const std::string& name, const Read& read) {
  try {
    const Object root(file);
    const bool labelled = root.has_attribute("filetype");
    if (labelled && root.text("filetype") != "data_neutron") {
      throw h5::Failure(fmt::format("it holds {}, not OpenMC's neutron data", excerpt(root.text("filetype"))));
    }
    if (!root.has_attribute("version")) throw h5::Failure("it is not a file of OpenMC's neutron data");
    const std::vector<std::int32_t> version = root.wholes("version");
    if (version.empty() || version.front() != 3) {
      throw h5::Failure(fmt::format("its format is version {}, not 3", version.empty() ? 0 : version.front()));
    }
    return read(root / name);
  } catch (const h5::Failure& failure) {
    throw BadInput(file_origin(file), {}, fmt::format("cannot give the data of {}: {}.", name, failure.what()));
  }
}

double read_kt(const Object& nuclide, const std::string& label) {
  const Object dataset = nuclide / "kTs" / label;
  const std::vector<double> values = dataset.values();
  if (values.size() != 1 || !(values.front() >= 0.0)) dataset.fail("is not one temperature");
  return values.front();
}

void read_reaction(const Object& group, const std::string& label, Nuclide& nuclide) {
  const Object xs = group / label / "xs";
  nuclear::Reaction& reaction = nuclide.reactions.emplace_back();
  reaction.mt = group.whole("mt");
  reaction.redundant = group.has_attribute("redundant") && group.whole("redundant") != 0;
  reaction.threshold = xs.whole("threshold_idx");
  reaction.values = xs.values();
  if (reaction.redundant) return;
  reaction.centre_of_mass = group.whole("center_of_mass") != 0;
  for (int n = 0;; ++n) {
    const std::string member = fmt::format("product_{}", n);
    if (!group.has(member)) return;
    const Object product = group / member;
    if (product.text("particle") != "neutron") continue;
    if (reaction.mt != elastic_mt) {
      reaction.neutrons.push_back(read_product(product));
    } else if (product.whole("n_distribution") > 0) {
      const Object law = product / "distribution_0";
      if (law.text("type") != "uncorrelated") law.fail("is not a law of elastic scattering");
      nuclide.elastic_angles = read_angles(law);
    }
  }
}

nuclear::ProbabilityTables read_unresolved(const Object& group) {
  const std::int32_t code = group.whole("interpolation");
  if (code != 2 && code != 5) group.fail(fmt::format("has the interpolation code {}, not 2 or 5", code));
  nuclear::ProbabilityTables tables{.energy_ev = (group / "energy").values(),
                                    .factors = group.whole("multiply_smooth") != 0,
                                    .log_log = code == 5,
                                    .inelastic_mt = std::max(group.whole("inelastic"), 0)};
  // Rows: cumulative probability, total, elastic, fission, capture, heating. The total is made from its parts, and
  // heating stays smooth, as in OpenMC.
  const Object dataset = group / "table";
  const std::vector<std::size_t> shape = dataset.extents();
  const std::vector<double> values = dataset.values();
  if (shape.size() != 3 || shape[1] != 6 || values.empty()) dataset.fail("has not the shape [energy][6][band]");
  const std::size_t count = shape[2];
  for (std::size_t first = 0; first + 6 * count <= values.size(); first += 6 * count) {
    auto& bands = tables.bands.emplace_back();
    for (std::size_t n = first; n < first + count; ++n) {
      bands.push_back({values[n], values[n + 2 * count], values[n + 3 * count], values[n + 4 * count]});
    }
  }
  return tables;
}

}  // namespace

std::map<std::string, double> read_temperatures(const std::filesystem::path& file, const std::string& name) {
  return with_nuclide(file, name, [](const Object& group) {
    std::map<std::string, double> kelvins;
    for (const std::string& label : (group / "kTs").members()) {
      kelvins[label] = read_kt(group, label) / boltzmann_ev_per_kelvin;
    }
    if (kelvins.empty()) group.fail("has no temperature");
    return kelvins;
  });
}

Nuclide read_nuclide(const std::filesystem::path& file, const std::string& name, const std::string& label) {
  return with_nuclide(file, name, [&](const Object& group) {
    Nuclide nuclide{.name = name,
                    .mass_ratio = group.number("atomic_weight_ratio"),
                    .kt_ev = read_kt(group, label),
                    .energy_ev = (group / "energy" / label).values()};
    if (!(nuclide.mass_ratio > 0.0)) group.fail(fmt::format("has the mass ratio {}", nuclide.mass_ratio));
    const Object reactions = group / "reactions";
    for (const std::string& member : reactions.members()) read_reaction(reactions / member, label, nuclide);
    if (group.has("total_nu")) nuclide.total_nu = read_function(group / "total_nu" / "yield");
    if (group.has("urr")) nuclide.unresolved = read_unresolved(group / "urr" / label);
    return nuclide;
  });
}

}  // namespace neutral::io
