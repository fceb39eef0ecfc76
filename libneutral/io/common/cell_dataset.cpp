// Numbers for each cell, from a user's HDF5 file.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "hdf5_object.h"
#include "neutral/io/hdf5.h"
#include "neutral/io/text.h"

namespace neutral::io {
namespace {

using h5::checked;
using h5::Failure;
using h5::Id;
using h5::Object;

std::int64_t count_of(const Extents& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies{});
}

std::string contents(const Object& group) {
  constexpr std::size_t most = 8;
  std::vector<std::string> names = group.members();
  if (names.empty()) return "nothing";
  if (names.size() > most + 1) {
    names[most] = fmt::format("{} more", names.size() - most);
    names.resize(most + 1);
  }
  for (std::string& name : names) name = printable(name);
  return join({names.begin(), names.end()}, "and");
}

/// Goes down a group at a time, so that a fault can say what is there.
Object find_dataset(Object object, std::span<const std::string_view> path) {
  const bool dataset = H5Iget_type(object.id()) == H5I_DATASET;
  if (dataset && path.empty()) return object;
  if (dataset) object.fail("is a dataset, not a group");
  if (path.empty()) object.fail("is a group, which holds " + contents(object));
  const std::string name(path.front());
  if (!object.has(name)) object.fail(fmt::format("has no {}. It holds {}", excerpt(name), contents(object)));
  return find_dataset(object / name, path.subspan(1));
}

std::string shape_text(const Extents& extents) {
  return extents.empty() ? "of a single number" : fmt::format("[{}]", fmt::join(extents, "]["));
}

Extents without_ones(Extents extents) {
  std::erase(extents, 1);
  return extents;
}

const char* likely_cause(const Extents& found, const Extents& wanted) {
  if (std::is_permutation(found.begin(), found.end(), wanted.begin(), wanted.end())) return ". It is transposed";
  if (found.size() == 1 && found[0] == count_of(wanted)) return ". A flat list does not show its order: reshape it";
  const auto on_each_axis = [&](const auto& test) {
    return std::equal(found.begin(), found.end(), wanted.begin(), wanted.end(), test);
  };
  if (on_each_axis([](std::int64_t has, std::int64_t needs) { return has - 1 == needs; })) {
    return ". It may hold values at the cells' corners";
  }
  return on_each_axis(std::greater{}) ? ". It may have ghost cells" : "";
}

void require_shape(const Object& dataset, const Extents& wanted) {
  const std::vector<std::size_t> sizes = dataset.extents();
  const Extents found(sizes.begin(), sizes.end());
  const bool has_values = H5Sget_simple_extent_npoints(Id(H5Dget_space(dataset.id())).get()) > 0;
  if (has_values && without_ones(found) == without_ones(wanted)) return;
  throw Failure(fmt::format("it has the shape {}, but the mesh needs {}, in the order {}[y][x]{}", shape_text(found),
                            shape_text(wanted), wanted.size() == 3 ? "[z]" : "",
                            likely_cause(without_ones(found), without_ones(wanted))));
}

/// HDF5 would give zeros for what a program made, and then did not live to write.
void require_written(const Object& dataset) {
  const Id storage(H5Dget_create_plist(dataset.id()));
  H5D_fill_value_t fill{};
  checked(H5Pfill_value_defined(storage.get(), &fill));
  const bool elsewhere = H5Pget_layout(storage.get()) == H5D_VIRTUAL || H5Pget_external_count(storage.get()) > 0;
  if (!elsewhere && fill != H5D_FILL_VALUE_USER_DEFINED && H5Dget_storage_size(dataset.id()) == 0) {
    throw Failure("no values were ever written to it");
  }
}

/// HDF5 would give zeros for the parts of a virtual dataset that were not copied along with it, too.
void require_parts(const Object& dataset, const std::filesystem::path& folder) {
  const Id storage(H5Dget_create_plist(dataset.id()));
  if (H5Pget_layout(storage.get()) != H5D_VIRTUAL || std::getenv("HDF5_VDS_PREFIX") != nullptr) return;
  std::size_t parts = 0;
  checked(H5Pget_virtual_count(storage.get(), &parts));
  for (std::size_t part = 0; part < parts; ++part) {
    std::string name(checked(H5Pget_virtual_filename(storage.get(), part, nullptr, 0)), '\0');
    checked(H5Pget_virtual_filename(storage.get(), part, name.data(), name.size() + 1));
    const std::filesystem::path file = name;
    const std::filesystem::path relative = file.is_absolute() ? file.filename() : file;
    const auto exists = [](const std::filesystem::path& place) { return access(place.c_str(), R_OK) == 0; };
    const bool pattern = name.find('%') != std::string::npos;
    if (pattern || exists(file) || exists(folder / relative) || exists(relative)) continue;
    throw Failure(fmt::format("it is virtual, and its part {} cannot be read", excerpt(name)));
  }
}

/// Many hosts work in grams and centimetres, and some say so.
void require_kilograms(const Object& dataset) {
  for (const char* attribute : {"units", "unit", "Units"}) {
    if (!dataset.has_attribute(attribute)) continue;
    if (H5Tget_class(Id(H5Aget_type(Id(H5Aopen(dataset.id(), attribute, H5P_DEFAULT)).get())).get()) != H5T_STRING)
      continue;
    const std::string units = dataset.text(attribute);
    const std::string plain = lower_case(units);
    const std::vector<std::string_view> words = split(plain, " /*.");
    if (words.size() > 1 && (words[0] == "g" || words[0] == "gm" || words[0].starts_with("gram"))) {
      throw Failure(fmt::format("its units are {}, but must be kg/m^3", excerpt(units)));
    }
  }
}

Object open_cells(const std::filesystem::path& file, const std::string& name, const Extents& wanted) {
  const std::vector<std::string_view> path = split(name, "/");
  if (path.size() > max_nesting) throw Failure(fmt::format("its name has more than {} parts", max_nesting));
  Object dataset = find_dataset(Object(file), path);
  const H5T_class_t kind = H5Tget_class(Id(H5Dget_type(dataset.id())).get());
  if (kind != H5T_FLOAT && kind != H5T_INTEGER) throw Failure("it does not hold plain numbers");
  require_shape(dataset, wanted);
  require_written(dataset);
  require_parts(dataset, std::filesystem::weakly_canonical(file).parent_path());
  require_kilograms(dataset);
  return dataset;
}

/// The same cells in a dataset, which may have its extents of 1 elsewhere than the `mesh` has.
Slab slab_in(const Object& dataset, const Extents& mesh, const Slab& slab) {
  Slab found;
  std::size_t axis = 0;
  for (const std::size_t extent : dataset.extents()) {
    while (extent > 1 && mesh[axis] == 1) ++axis;
    found.first.push_back(extent > 1 ? slab.first[axis] : 0);
    found.extents.push_back(extent > 1 ? slab.extents[axis++] : 1);
  }
  return found;
}

std::string unreadable(const std::filesystem::path& file, const std::string& dataset, const Failure& failure) {
  return fmt::format(R"(cannot use the dataset {} of "{}": {}.)", excerpt(dataset), file.string(), failure.what());
}

}  // namespace

CellDataset::CellDataset(const Node& node, Extents extents, InputFiles& files)
    : origin_(node.origin()), key_(node.key()), extents_(std::move(extents)) {
  node.allow({"file", "dataset"});
  dataset_ = node.at("dataset").text();
  file_ = files.add(node.at("file"));
  try {
    open_cells(file_, dataset_, extents_);
  } catch (const Failure& failure) {
    node.fail(unreadable(file_, dataset_, failure));
  }
}

std::vector<double> CellDataset::read(const Slab& slab) const {
  try {
    const Object dataset = open_cells(file_, dataset_, extents_);
    return dataset.values(slab_in(dataset, extents_, slab));
  } catch (const Failure& failure) {
    throw BadInput(origin_, key_, unreadable(file_, dataset_, failure));
  }
}

}  // namespace neutral::io
