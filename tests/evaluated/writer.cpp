#include "writer.h"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <set>

#include "io/common/hdf5_handle.h"

namespace neutral::test {
namespace {

using io::h5::checked;
using io::h5::Id;
using Numbers = std::vector<double>;

/// A place in a file, where a group or a dataset is or will be.
struct Place {
  hid_t file;
  std::string path;

  Place operator/(const std::string& member) const { return {file, path + '/' + member}; }
  [[nodiscard]] Place made(const std::string& member) const {
    Place group = *this / member;
    if (H5Lexists(file, group.path.c_str(), H5P_DEFAULT) <= 0) {
      const Id created(H5Gcreate2(file, group.path.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    }
    return group;
  }

  void set(const char* name, hid_t stored, hid_t given, const Id& space, const void* data) const {
    const Id object(H5Oopen(file, path.c_str(), H5P_DEFAULT));
    if (H5Aexists(object.get(), name) > 0) checked(H5Adelete(object.get(), name));
    checked(
        H5Awrite(Id(H5Acreate2(object.get(), name, stored, space.get(), H5P_DEFAULT, H5P_DEFAULT)).get(), given, data));
  }
  void set(const char* name, const std::string& text) const {
    const Id type(H5Tcopy(H5T_C_S1));
    checked(H5Tset_size(type.get(), text.size()));
    checked(H5Tset_strpad(type.get(), H5T_STR_NULLPAD));
    set(name, type.get(), type.get(), Id(H5Screate(H5S_SCALAR)), text.data());
  }
  void set(const char* name, double number) const {
    set(name, H5T_IEEE_F64LE, H5T_NATIVE_DOUBLE, Id(H5Screate(H5S_SCALAR)), &number);
  }
  void set_wholes(const char* name, const Numbers& numbers) const {
    const hsize_t size = numbers.size();
    set(name, H5T_STD_I64LE, H5T_NATIVE_DOUBLE, Id(H5Screate_simple(1, &size, nullptr)), numbers.data());
  }

  void write(const Numbers& values, const std::vector<hsize_t>& shape) const {
    const Id space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    const Id dataset(
        H5Dcreate2(file, path.c_str(), H5T_IEEE_F64LE, space.get(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Dwrite(dataset.get(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  }
  void write(const Numbers& values) const { write(values, {values.size()}); }
  void write_rows(const std::vector<Numbers>& rows) const { write(joined(rows), {rows.size(), rows.front().size()}); }

  static Numbers joined(const std::vector<Numbers>& lists) {
    Numbers all;
    for (const Numbers& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
  }
};

/// The regions' ends, and their codes.
std::vector<Numbers> regions(const std::vector<nuclear::Interpolation>& between, std::size_t points) {
  std::vector<Numbers> rows(2);
  for (std::size_t n = 0; n < between.size(); ++n) {
    if (n + 1 < between.size() && between[n + 1] == between[n]) continue;
    rows[0].push_back(static_cast<double>(n + 2));
    rows[1].push_back(static_cast<double>(between[n]));
  }
  return between.empty() ? std::vector<Numbers>{{static_cast<double>(points)}, {2.0}} : rows;
}

void write(const Place& place, const nuclear::Function& function) {
  if (const auto* table = std::get_if<nuclear::Tabulated>(&function)) {
    place.write_rows({table->x, table->y});
    place.set("type", "Tabulated1D");
    place.set_wholes("breakpoints", regions(table->between, table->x.size())[0]);
    place.set_wholes("interpolation", regions(table->between, table->x.size())[1]);
  } else {
    place.write(std::get<nuclear::Polynomial>(function).coefficients);
    place.set("type", "Polynomial");
  }
}

struct EndToEnd {
  explicit EndToEnd(const std::vector<nuclear::Distribution>& all) {
    for (const nuclear::Distribution& one : all) {
      offsets.push_back(static_cast<double>(rows[0].size()));
      codes.push_back(one.histogram ? 1.0 : 2.0);
      lines.push_back(one.lines);
      rows = {Place::joined({rows[0], one.x}), Place::joined({rows[1], one.pdf}), Place::joined({rows[2], one.cdf})};
    }
  }
  void write(const Place& place) const {
    place.write_rows(rows);
    place.set_wholes("offsets", offsets);
    place.set_wholes("interpolation", codes);
    place.set_wholes("n_discrete_lines", lines);
  }

  std::vector<Numbers> rows{3};
  Numbers offsets;
  Numbers codes;
  Numbers lines;
};

void write(const Place& law, const nuclear::Angles& angles) {
  law.set("type", "uncorrelated");
  if (angles.cosines.empty()) return;
  (law.made("angle") / "energy").write(angles.energy_ev);
  EndToEnd(angles.cosines).write(law / "angle/mu");
}

struct LawWriter {
  Place group;

  void spectra(const char* type, const char* name, const nuclear::Spectra& law,
               const std::vector<Numbers>& more = {}) const {
    group.set("type", type);
    (group / "energy").write(law.energy_ev);
    (group / "energy").set_wholes("interpolation", Place::joined(regions(law.between, law.energy_ev.size())));
    EndToEnd tables(law.outgoing);
    tables.rows.insert(tables.rows.end(), more.begin(), more.end());
    tables.write(group / name);
  }
  void formula(const char* type, const char* name, const nuclear::Function& function,
               const std::vector<std::pair<const char*, double>>& numbers) const {
    write(group / name, function);
    attributes(type, numbers);
  }
  void attributes(const char* type, const std::vector<std::pair<const char*, double>>& numbers) const {
    group.set("type", type);
    for (const auto& [name, number] : numbers) group.set(name, number);
  }

  void operator()(const nuclear::Level& law) const {
    attributes("level", {{"threshold", law.threshold_ev}, {"mass_ratio", law.factor}});
  }
  void operator()(const nuclear::Maxwell& law) const {
    formula("maxwell", "theta", law.theta, {{"u", law.restriction_ev}});
  }
  void operator()(const nuclear::Evaporation& law) const {
    formula("evaporation", "theta", law.theta, {{"u", law.restriction_ev}});
  }
  void operator()(const nuclear::Watt& law) const {
    formula("watt", "a", law.a, {{"u", law.restriction_ev}});
    write(group / "b", law.b);
  }
  void operator()(const nuclear::MadlandNix& law) const {
    formula("madland-nix", "xy", law.highest_temperature, {{"efl", law.light_ev}, {"efh", law.heavy_ev}});
  }
  void operator()(const nuclear::Spectra& law) const { spectra("continuous", "distribution", law); }
  void operator()(const nuclear::Uncorrelated& law) const {
    write(group, law.angles);
    std::visit(LawWriter{group.made("energy")}, law.energy);
  }
  void operator()(const nuclear::KalbachMann& law) const {
    spectra("kalbach-mann", "distribution", law.spectra, {Place::joined(law.r), Place::joined(law.a)});
  }
  void operator()(const nuclear::Correlated& law) const {
    std::vector<nuclear::Distribution> all;
    for (const auto& row : law.cosines) all.insert(all.end(), row.begin(), row.end());
    EndToEnd cosines(all);
    for (std::size_t n = 0; n < all.size(); ++n) cosines.codes[n] *= all[n].lines > 0 ? 0.0 : 1.0;
    (group / "mu").write_rows(cosines.rows);
    spectra("correlated", "energy_out", law.spectra, {cosines.codes, cosines.offsets});
  }
  void operator()(const nuclear::NBody& law) const {
    attributes("nbody", {{"n_particles", law.bodies},
                         {"total_mass", law.total_mass},
                         {"atomic_weight_ratio", law.target_mass},
                         {"q_value", law.q_ev}});
  }
};

Place write_product(const Place& reaction, int number, const char* particle, const nuclear::Product& product) {
  Place group = reaction.made(fmt::format("product_{}", number));
  group.set("particle", particle);
  group.set("emission_mode", product.decay_rate > 0.0 ? "delayed" : "prompt");
  if (product.decay_rate > 0.0) group.set("decay_rate", product.decay_rate);
  group.set("n_distribution", std::max(static_cast<double>(product.laws.size()), 1.0));
  write(group / "yield", product.yield);
  for (std::size_t n = 0; n < product.laws.size(); ++n) {
    const Place law = group.made(fmt::format("distribution_{}", n));
    std::visit(LawWriter{law}, product.laws[n].form);
    write(law / "applicability", product.laws[n].applicability);
  }
  return group;
}

void write_products(const Place& group, const Nuclide& nuclide, const nuclear::Reaction& reaction) {
  int number = 0;
  if (reaction.mt == 2) {
    write(write_product(group, number, "neutron", {}).made("distribution_0"), nuclide.elastic_angles);
  }
  while (!reaction.neutrons.empty() && number < 9) {
    write_product(group, number++, "photon", {}).made("distribution_0").set("type", "discrete_photon");
  }
  for (const nuclear::Product& product : reaction.neutrons) write_product(group, number++, "neutron", product);
}

void write(const Place& group, const nuclear::ProbabilityTables& tables) {
  using Band = nuclear::ProbabilityTables::Band;
  group.set("interpolation", tables.log_log ? 5.0 : 2.0);
  group.set("multiply_smooth", tables.factors ? 1.0 : 0.0);
  group.set("inelastic", tables.inelastic_mt > 0 ? tables.inelastic_mt : -1.0);
  (group / "energy").write(tables.energy_ev);
  Numbers values;
  for (const auto& bands : tables.bands) {
    for (double Band::*row : std::vector<double Band::*>{&Band::cumulative, nullptr, &Band::elastic, &Band::fission,
                                                         &Band::capture, nullptr}) {
      for (const Band& band : bands) values.push_back(row != nullptr ? band.*row : 1e6);
    }
  }
  (group / "table").write(values, {tables.bands.size(), 6, tables.bands.front().size()});
}

void write_temperature(hid_t file, const Nuclide& nuclide, bool first) {
  Place{file, "/"}.set("filetype", "data_neutron");
  Place{file, "/"}.set_wholes("version", {3.0, 0.0});
  const Place top = Place{file, ""}.made(nuclide.name);
  const std::string label = fmt::format("{:.0f}K", nuclide.kt_ev / 8.617333262e-5);
  top.set("atomic_weight_ratio", nuclide.mass_ratio);
  (top.made("kTs") / label).write({nuclide.kt_ev}, {});
  (top.made("energy") / label).write(nuclide.energy_ev);
  for (const nuclear::Reaction& reaction : nuclide.reactions) {
    const Place group = top.made("reactions").made(fmt::format("reaction_{:03}", reaction.mt));
    group.set("mt", reaction.mt);
    group.set("redundant", reaction.redundant ? 1.0 : 0.0);
    group.set("center_of_mass", reaction.centre_of_mass ? 1.0 : 0.0);
    (group.made(label) / "xs").write(reaction.values);
    (group / label / "xs").set("threshold_idx", static_cast<double>(reaction.threshold));
    if (first) write_products(group, nuclide, reaction);
  }
  if (nuclide.total_nu && first) write(top.made("total_nu") / "yield", *nuclide.total_nu);
  if (nuclide.unresolved) write(top.made("urr").made(label), *nuclide.unresolved);
}

Id open_to_change(const std::string& file) { return Id(H5Fopen(file.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)); }

}  // namespace

void write_library(const std::vector<Nuclide>& nuclides) {
  io::h5::silence_errors();
  std::ofstream index("cross_sections.xml");
  index << "<?xml version='1.0' encoding='utf-8'?>\n<cross_sections>\n";
  std::set<std::string> written;
  for (const Nuclide& nuclide : nuclides) {
    const std::string file = nuclide.name + ".h5";
    const bool first = written.insert(file).second;
    const Id handle =
        first ? Id(H5Fcreate(file.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)) : open_to_change(file);
    write_temperature(handle.get(), nuclide, first);
    if (first)
      index << fmt::format(R"(<library materials="{}" path="{}" type="neutron"/>)", nuclide.name, file) << '\n';
  }
  index << R"(<library materials="H" path="photon/H.h5" type="photon"/>)"
        << "\n</cross_sections>\n";
}

void remove_object(const std::string& file, const std::string& object) {
  checked(H5Ldelete(open_to_change(file).get(), object.c_str(), H5P_DEFAULT));
}

void replace_attribute(const std::string& file, const std::string& object, const char* name, const std::string& text) {
  Place{open_to_change(file).get(), object}.set(name, text);
}

void replace_attribute(const std::string& file, const std::string& object, const char* name, const Numbers& numbers) {
  Place{open_to_change(file).get(), object}.set_wholes(name, numbers);
}

}  // namespace neutral::test
