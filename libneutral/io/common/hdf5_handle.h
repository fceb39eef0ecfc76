#pragma once

// HDF5's identifiers and errors, as C++ has them.

#include <hdf5.h>

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "neutral/io/hdf5.h"

namespace neutral::io::h5 {

class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Passes on what an HDF5 call returned, or throws the innermost of its errors.
template <class Status>
Status checked(Status status) {
  if (status >= 0) return status;
  const int system_error = errno;
  std::string cause = "HDF5 failed";
  const H5E_walk2_t keep = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) -> herr_t {
    *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep, &cause);
  // HDF5 buries a system error in a line of addresses and offsets.
  if (cause.find("errno") == std::string::npos) throw Failure(cause);
  throw Failure(system_error == EWOULDBLOCK ? "another program has the file open for writing"
                                            : std::generic_category().message(system_error));
}

/// Owns any kind of HDF5 identifier.
class Id {
 public:
  explicit Id(hid_t id) : id_(checked(id)) {}
  Id(Id&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Id(const Id&) = delete;
  Id& operator=(const Id&) = delete;
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  [[nodiscard]] hid_t get() const { return id_; }
  /// Closing a dataset writes what HDF5 has held back, so it can fail.
  void close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

inline Id space_of(const Extents& extents) {
  const std::vector<hsize_t> sizes(extents.begin(), extents.end());
  return Id(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
}

/// A dataset's space, with a slab selected.
inline Id select(hid_t dataset, const Slab& slab) {
  Id space(H5Dget_space(dataset));
  if (slab.first.empty()) return space;
  const std::vector<hsize_t> first(slab.first.begin(), slab.first.end());
  const std::vector<hsize_t> sizes(slab.extents.begin(), slab.extents.end());
  checked(H5Sselect_hyperslab(space.get(), H5S_SELECT_SET, first.data(), nullptr, sizes.data(), nullptr));
  return space;
}

inline void silence_errors() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

inline Id open_to_read(const std::filesystem::path& file) {
  silence_errors();
  if (H5Fis_hdf5(file.c_str()) == 0) throw Failure("it is not an HDF5 file");
  return Id(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
}

}  // namespace neutral::io::h5
