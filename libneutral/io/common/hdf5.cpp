#include "neutral/io/hdf5.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "hdf5_handle.h"

namespace neutral::io {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>);

using h5::checked;
using h5::Failure;
using h5::Id;
using h5::silence_errors;

std::string shape_text(const Extents& extents) {
  std::string text;
  for (const std::int64_t extent : extents) text += fmt::format("[{}]", extent);
  return text.empty() ? "of a single number" : text;
}

Id open_cells(const std::filesystem::path& file, const std::string& name, const Extents& wanted) {
  const Id handle = h5::open_to_read(file);
  Id dataset(H5Dopen2(handle.get(), name.c_str(), H5P_DEFAULT));
  const H5T_class_t kind = H5Tget_class(Id(H5Dget_type(dataset.get())).get());
  if (kind != H5T_FLOAT && kind != H5T_INTEGER) throw Failure("it does not hold plain numbers");

  const Id space(H5Dget_space(dataset.get()));
  std::vector<hsize_t> sizes(static_cast<std::size_t>(checked(H5Sget_simple_extent_ndims(space.get()))));
  checked(H5Sget_simple_extent_dims(space.get(), sizes.data(), nullptr));
  const Extents found(sizes.begin(), sizes.end());
  if (found != wanted) {
    const bool transposed = std::equal(found.rbegin(), found.rend(), wanted.begin(), wanted.end());
    throw Failure(fmt::format("it has the shape {}, but the mesh needs {}, in the order {}[y][x]{}", shape_text(found),
                              shape_text(wanted), wanted.size() == 3 ? "[z]" : "",
                              transposed ? ". It is transposed" : ""));
  }
  return dataset;
}

Id text_type() {
  Id type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type.get(), H5T_VARIABLE));
  checked(H5Tset_cset(type.get(), H5T_CSET_UTF8));
  return type;
}

void write_dataset(hid_t file, const std::string& name, hid_t type, const Id& space, const void* data) {
  const Id links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links.get(), 1));
  Id dataset(H5Dcreate2(file, name.c_str(), type, space.get(), links.get(), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Dwrite(dataset.get(), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  dataset.close();
}

void write_attribute(hid_t file, const std::string& object, const std::string& name, hid_t type, const void* data) {
  const Id space(H5Screate(H5S_SCALAR));
  const Id attribute(
      H5Acreate_by_name(file, object.c_str(), name.c_str(), type, space.get(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute.get(), type, data));
}

template <class Work>
void writing(const std::string& file, const Work& work) {
  try {
    work();
  } catch (const Failure& failure) {
    throw std::runtime_error(fmt::format("cannot write \"{}\": {}.", file, failure.what()));
  }
}

std::string unreadable(const std::filesystem::path& file, const std::string& dataset, const Failure& failure) {
  return fmt::format(R"(cannot use the dataset "{}" of "{}": {}.)", dataset, file.string(), failure.what());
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

std::vector<double> CellDataset::read() const {
  try {
    const Id dataset = open_cells(file_, dataset_, extents_);
    std::vector<double> values(std::accumulate(extents_.begin(), extents_.end(), std::size_t{1}, std::multiplies{}));
    checked(H5Dread(dataset.get(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return values;
  } catch (const Failure& failure) {
    throw BadInput(origin_, key_, unreadable(file_, dataset_, failure));
  }
}

Hdf5Writer::Hdf5Writer(const StagedFile& file, std::string name) : name_(std::move(name)) {
  silence_errors();
  file.open_with([this](const std::filesystem::path& path) {
    writing(name_, [&] { file_ = checked(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)); });
  });
}

Hdf5Writer::~Hdf5Writer() {
  if (file_ >= 0) H5Fclose(file_);
}

void Hdf5Writer::write(const std::string& dataset, std::span<const double> values, const Extents& extents,
                       const std::string& units) {
  writing(name_, [&] {
    const std::vector<hsize_t> sizes(extents.begin(), extents.end());
    const Id space(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
    if (H5Sget_simple_extent_npoints(space.get()) != std::ssize(values)) throw Failure(dataset + " has the wrong size");
    write_dataset(file_, dataset, H5T_NATIVE_DOUBLE, space, values.data());
  });
  set_attribute(dataset, "units", units);
}

void Hdf5Writer::write(const std::string& dataset, const std::string& text) {
  const char* const characters = text.c_str();
  writing(name_, [&] { write_dataset(file_, dataset, text_type().get(), Id(H5Screate(H5S_SCALAR)), &characters); });
}

void Hdf5Writer::write_texts(const std::string& dataset, const std::vector<std::string>& texts) {
  std::vector<const char*> characters(texts.size());
  std::ranges::transform(texts, characters.begin(), [](const std::string& text) { return text.c_str(); });
  const hsize_t size = texts.size();
  writing(name_, [&] {
    write_dataset(file_, dataset, text_type().get(), Id(H5Screate_simple(1, &size, nullptr)), characters.data());
  });
}

void Hdf5Writer::set_attribute(const std::string& object, const std::string& name, const std::string& text) {
  const char* const characters = text.c_str();
  writing(name_, [&] { write_attribute(file_, object, name, text_type().get(), &characters); });
}

void Hdf5Writer::set_attribute(const std::string& object, const std::string& name, std::int64_t number) {
  writing(name_, [&] { write_attribute(file_, object, name, H5T_NATIVE_INT64, &number); });
}

void Hdf5Writer::close() {
  writing(name_, [this] { checked(H5Fclose(std::exchange(file_, H5I_INVALID_HID))); });
}

void skip_hdf5_cleanup_at_exit() { H5dont_atexit(); }

}  // namespace neutral::io
