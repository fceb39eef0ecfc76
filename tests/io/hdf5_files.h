#pragma once

#include <gtest/gtest.h>
#include <hdf5.h>

#include <numeric>
#include <string>
#include <vector>

namespace neutral::test {

using Shape = std::vector<hsize_t>;

/// Reads a result with HDF5 alone.
class Reader {
 public:
  explicit Reader(const std::string& file) : file_(open(file)) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() {
    H5Tclose(text_type_);
    H5Fclose(file_);
  }

  [[nodiscard]] bool holds(const std::string& name) const { return H5Lexists(file_, name.c_str(), H5P_DEFAULT) > 0; }
  [[nodiscard]] Shape shape(const std::string& name) const {
    const hid_t space = H5Dget_space(dataset(name));
    Shape sizes(std::max(H5Sget_simple_extent_ndims(space), 0));
    H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
    H5Sclose(space);
    return sizes;
  }
  [[nodiscard]] std::vector<double> values(const std::string& name) const {
    const Shape sizes = shape(name);
    std::vector<double> numbers(std::accumulate(sizes.begin(), sizes.end(), hsize_t{1}, std::multiplies{}));
    EXPECT_GE(H5Dread(dataset(name), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.data()), 0) << name;
    return numbers;
  }
  /// The names of all datasets of numbers.
  [[nodiscard]] std::vector<std::string> arrays(const std::string& group = "/") const {
    std::vector<std::string> members;
    const H5L_iterate_t keep = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) -> herr_t {
      static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return 0;
    };
    H5Literate_by_name(file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, keep, &members, H5P_DEFAULT);
    std::vector<std::string> names;
    for (const std::string& member : members) {
      const std::string name = group + member;
      if (H5Iget_type(H5Oopen(file_, name.c_str(), H5P_DEFAULT)) == H5I_GROUP) {
        for (std::string& inner : arrays(name + '/')) names.push_back(std::move(inner));
      } else if (name != "/deck") {
        names.push_back(name);
      }
    }
    return names;
  }
  [[nodiscard]] std::string deck() const {
    char* text = nullptr;
    H5Dread(dataset("/deck"), text_type_, H5S_ALL, H5S_ALL, H5P_DEFAULT, &text);
    return take(text);
  }
  [[nodiscard]] std::string units(const char* name) const {
    char* text = nullptr;
    H5Aread(H5Aopen_by_name(file_, name, "units", H5P_DEFAULT, H5P_DEFAULT), text_type_, &text);
    return take(text);
  }
  [[nodiscard]] int format_version() const {
    int version = 0;
    H5Aread(H5Aopen(file_, "format_version", H5P_DEFAULT), H5T_NATIVE_INT, &version);
    return version;
  }

 private:
  /// Closing the file then closes all that was opened in it.
  static hid_t open(const std::string& file) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    const hid_t id = H5Fopen(file.c_str(), H5F_ACC_RDONLY, access);
    H5Pclose(access);
    return id;
  }
  static hid_t make_text_type() {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
  }
  static std::string take(char* text) {
    std::string copy = text != nullptr ? text : "";
    H5free_memory(text);
    return copy;
  }
  [[nodiscard]] hid_t dataset(const std::string& name) const { return H5Dopen2(file_, name.c_str(), H5P_DEFAULT); }

  hid_t file_;
  hid_t text_type_ = make_text_type();
};

/// Writes /rho compressed, as big-endian float32. With no values it is only made.
inline void write_density(const char* name, const Shape& shape, const std::vector<double>& values,
                          const char* units = "kg/m^3") {
  const hid_t file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t space = H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
  const hid_t storage = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(storage, static_cast<int>(shape.size()), shape.data());
  H5Pset_deflate(storage, 1);
  const hid_t dataset = H5Dcreate2(file, "rho", H5T_IEEE_F32BE, space, H5P_DEFAULT, storage, H5P_DEFAULT);
  ASSERT_TRUE(values.empty() ||
              H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0);
  const hid_t text = H5Tcopy(H5T_C_S1);
  H5Tset_size(text, H5T_VARIABLE);
  const hid_t scalar = H5Screate(H5S_SCALAR);
  const hid_t attribute = H5Acreate2(dataset, "units", text, scalar, H5P_DEFAULT, H5P_DEFAULT);
  ASSERT_GE(H5Awrite(attribute, text, &units), 0);
  for (const hid_t id : {attribute, scalar, text, dataset, storage, space, file}) H5Idec_ref(id);
}

}  // namespace neutral::test
