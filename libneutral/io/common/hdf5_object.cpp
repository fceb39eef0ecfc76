#include "hdf5_object.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "neutral/io/text.h"

namespace neutral::io::h5 {
namespace {

std::size_t count_of(const Id& space, std::int64_t most = limits::table_points) {
  const hssize_t count = checked(H5Sget_simple_extent_npoints(space.get()));
  if (count > most) throw Failure(fmt::format("it claims to hold {} numbers", count));
  return static_cast<std::size_t>(count);
}

/// HDF5 itself says only that it found no plug-in.
void require_filters(hid_t dataset) {
  const Id storage(H5Dget_create_plist(dataset));
  for (int n = 0; n < H5Pget_nfilters(storage.get()); ++n) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter = H5Pget_filter2(storage.get(), static_cast<unsigned>(n), nullptr, nullptr, nullptr,
                                               name.size() - 1, name.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    throw Failure(
        fmt::format("HDF5 lacks their filter {}: compress with gzip, or set HDF5_PLUGIN_PATH", excerpt(name.data())));
  }
}

}  // namespace

template <class Work>
auto Object::reading(std::string_view what, const Work& work) const {
  try {
    return work();
  } catch (const Failure& failure) {
    fail(fmt::format("has no readable {} ({})", what, failure.what()));
  }
}

void Object::fail(std::string_view reason) const {
  throw Failure(fmt::format("{} {}", path_.empty() ? "its root" : path_, reason));
}

bool Object::has(const std::string& member) const {
  return reading(member, [&] { return checked(H5Lexists(id_.get(), member.c_str(), H5P_DEFAULT)) > 0; });
}

Object Object::operator/(const std::string& member) const {
  return {reading(member, [&] { return Id(H5Oopen(id_.get(), member.c_str(), H5P_DEFAULT)); }), path_ + '/' + member};
}

std::vector<std::string> Object::members() const {
  std::vector<std::string> names;
  const H5L_iterate_t keep = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  reading("members", [&] { checked(H5Literate(id_.get(), H5_INDEX_NAME, H5_ITER_INC, nullptr, keep, &names)); });
  return names;
}

bool Object::has_attribute(const char* name) const {
  return reading(name, [&] { return checked(H5Aexists(id_.get(), name)) > 0; });
}

std::string Object::text(const char* attribute) const {
  return reading(attribute, [&] {
    const Id handle(H5Aopen(id_.get(), attribute, H5P_DEFAULT));
    const Id type(H5Aget_type(handle.get()));
    if (H5Tget_class(type.get()) != H5T_STRING || count_of(Id(H5Aget_space(handle.get()))) != 1) {
      throw Failure("it is not a text");
    }
    if (checked(H5Tis_variable_str(type.get())) > 0) {  // as h5py writes a Python string
      char* characters = nullptr;
      checked(H5Aread(handle.get(), type.get(), &characters));
      std::string copy = characters != nullptr ? characters : "";
      H5free_memory(characters);
      return copy;
    }
    constexpr std::size_t longest = 65'536;
    if (H5Tget_size(type.get()) > longest) throw Failure("it is too long");
    std::string padded(H5Tget_size(type.get()), '\0');
    checked(H5Aread(handle.get(), type.get(), padded.data()));
    return padded.substr(0, padded.find('\0'));
  });
}

std::vector<double> Object::numbers(const char* attribute) const {
  return reading(attribute, [&] {
    const Id handle(H5Aopen(id_.get(), attribute, H5P_DEFAULT));
    std::vector<double> found(count_of(Id(H5Aget_space(handle.get()))));
    if (!found.empty()) checked(H5Aread(handle.get(), H5T_NATIVE_DOUBLE, found.data()));
    return found;
  });
}

double Object::number(const char* attribute) const {
  const std::vector<double> found = numbers(attribute);
  if (found.size() != 1) fail(fmt::format("has {} numbers as its {}, in place of one", found.size(), attribute));
  return found.front();
}

std::int32_t Object::to_whole(std::string_view what, double value) const {
  if (!(std::abs(value) <= 2e9) || value != std::floor(value)) fail(fmt::format("has {} as its {}", value, what));
  return static_cast<std::int32_t>(value);
}

std::int32_t Object::whole(const char* attribute) const { return to_whole(attribute, number(attribute)); }

std::vector<std::int32_t> Object::wholes(const char* attribute) const {
  std::vector<std::int32_t> found;
  for (const double value : numbers(attribute)) found.push_back(to_whole(attribute, value));
  return found;
}

std::vector<std::size_t> Object::extents() const {
  return reading("shape", [&] {
    const Id space(H5Dget_space(id_.get()));
    std::vector<hsize_t> sizes(static_cast<std::size_t>(checked(H5Sget_simple_extent_ndims(space.get()))));
    checked(H5Sget_simple_extent_dims(space.get(), sizes.data(), nullptr));
    return std::vector<std::size_t>(sizes.begin(), sizes.end());
  });
}

void Object::read(std::span<double> values, hid_t in_memory, hid_t in_file) const {
  try {
    if (!values.empty()) checked(H5Dread(id_.get(), H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT, values.data()));
  } catch (const Failure&) {
    require_filters(id_.get());
    throw;
  }
}

std::vector<double> Object::values(std::int64_t most) const {
  return reading("values", [&] {
    std::vector<double> found(count_of(Id(H5Dget_space(id_.get())), most));
    read(found, H5S_ALL, H5S_ALL);
    return found;
  });
}

std::vector<double> Object::values(const Slab& slab) const {
  return reading("values", [&] {
    const Id wanted = space_of(slab.extents);
    std::vector<double> found(checked(H5Sget_simple_extent_npoints(wanted.get())));
    read(found, wanted.get(), select(id_.get(), slab).get());
    return found;
  });
}

Rows Object::rows(std::size_t count) const {
  const std::vector<std::size_t> shape = extents();
  if (shape.size() != 2 || shape[0] != count) fail(fmt::format("is not a table of {} rows", count));
  std::vector<double> all = values();
  const std::size_t length = all.size() / count;
  return {std::move(all), length};
}

}  // namespace neutral::io::h5
