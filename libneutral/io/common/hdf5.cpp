#include "neutral/io/hdf5.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hdf5_handle.h"

namespace neutral::io {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>);

using h5::checked;
using h5::Failure;
using h5::Id;
using h5::silence_errors;

Id text_type() {
  Id type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type.get(), H5T_VARIABLE));
  checked(H5Tset_cset(type.get(), H5T_CSET_UTF8));
  return type;
}

Id create_dataset(hid_t file, const std::string& name, hid_t type, const Id& space) {
  const Id links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links.get(), 1));
  checked(H5Pset_char_encoding(links.get(), H5T_CSET_UTF8));
  return Id(H5Dcreate2(file, name.c_str(), type, space.get(), links.get(), H5P_DEFAULT, H5P_DEFAULT));
}

void write_dataset(hid_t file, const std::string& name, hid_t type, const Id& space, const void* data) {
  Id dataset = create_dataset(file, name, type, space);
  checked(H5Dwrite(dataset.get(), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  dataset.close();
}

void copy_group(hid_t from, hid_t to, const std::string& group) {
  checked(H5Ocopy(from, group.c_str(), to, group.c_str(), H5P_DEFAULT, H5P_DEFAULT));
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

}  // namespace

Hdf5Writer::Hdf5Writer(const StagedFile& file, std::string name, std::int64_t own_bytes) : name_(std::move(name)) {
  silence_errors();
  file.open_with([&](const std::filesystem::path& path) {
    writing(name_, [&] {
      // A staged file has its own lock, which on a network file system would be in the way of HDF5's.
      const Id access(H5Pcreate(H5P_FILE_ACCESS));
      checked(H5Pset_file_locking(access.get(), false, true));
      const Id creation(H5Pcreate(H5P_FILE_CREATE));
      checked(H5Pset_userblock(creation.get(), own_bytes));
      file_ = checked(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation.get(), access.get()));
    });
  });
}

Hdf5Writer::~Hdf5Writer() {
  if (file_ >= 0) H5Fclose(file_);
}

void Hdf5Writer::write(const std::string& dataset, std::span<const double> values, const Extents& extents,
                       const std::string& units) {
  create(dataset, extents, units);
  write(dataset, values, Slab{Extents(extents.size()), extents});
}

void Hdf5Writer::create(const std::string& dataset, const Extents& extents, const std::string& units) {
  writing(name_, [&] { create_dataset(file_, dataset, H5T_NATIVE_DOUBLE, h5::space_of(extents)).close(); });
  set_attribute(dataset, "units", units);
}

void Hdf5Writer::write(const std::string& dataset, std::span<const double> values, const Slab& slab) {
  writing(name_, [&] {
    const Id given = h5::space_of(slab.extents);
    if (H5Sget_simple_extent_npoints(given.get()) != std::ssize(values)) throw Failure(dataset + " has the wrong size");
    Id target(H5Dopen2(file_, dataset.c_str(), H5P_DEFAULT));
    checked(H5Dwrite(target.get(), H5T_NATIVE_DOUBLE, given.get(), h5::select(target.get(), slab).get(), H5P_DEFAULT,
                     values.data()));
    target.close();
  });
}

void Hdf5Writer::copy(const std::string& group, const Hdf5Writer& from) {
  writing(name_, [&] { copy_group(from.file_, file_, group); });
}

void Hdf5Writer::copy(const std::string& group, const std::filesystem::path& from) {
  writing(name_, [&] { copy_group(h5::open_to_read(from).get(), file_, group); });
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
