#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hdf5_handle.h"
#include "neutral/limits.h"

namespace neutral::io::h5 {

/// A two-dimensional dataset.
struct Rows {
  std::vector<double> values;
  std::size_t length = 0;

  [[nodiscard]] std::span<const double> operator[](std::size_t row) const {
    return std::span(values).subspan(row * length, length);
  }
};

/// A group or a dataset that is read. Whatever is missing, or not of the kind asked for, is thrown as a Failure that
/// names the object.
class Object {
 public:
  explicit Object(const std::filesystem::path& file) : id_(open_to_read(file)) {}

  [[nodiscard]] hid_t id() const { return id_.get(); }

  [[nodiscard]] bool has(const std::string& member) const;
  [[nodiscard]] Object operator/(const std::string& member) const;
  [[nodiscard]] std::vector<std::string> members() const;

  [[nodiscard]] bool has_attribute(const char* name) const;
  [[nodiscard]] std::string text(const char* attribute) const;
  [[nodiscard]] double number(const char* attribute) const;
  [[nodiscard]] std::int32_t whole(const char* attribute) const;
  [[nodiscard]] std::vector<std::int32_t> wholes(const char* attribute) const;

  [[nodiscard]] std::vector<std::size_t> extents() const;
  /// All of a dataset, the last index fastest. A damaged file can claim any size, so there is a `most`.
  [[nodiscard]] std::vector<double> values(std::int64_t most = limits::table_points) const;
  [[nodiscard]] std::vector<double> values(const Slab& slab) const;
  [[nodiscard]] Rows rows(std::size_t count) const;

  /// Refuses a number that has a fraction or does not fit.
  [[nodiscard]] std::int32_t to_whole(std::string_view what, double value) const;
  [[noreturn]] void fail(std::string_view reason) const;

 private:
  Object(Id id, std::string path) : id_(std::move(id)), path_(std::move(path)) {}
  [[nodiscard]] std::vector<double> numbers(const char* attribute) const;
  void read(std::span<double> values, hid_t in_memory, hid_t in_file) const;
  template <class Work>
  auto reading(std::string_view what, const Work& work) const;

  Id id_;
  std::string path_;
};

}  // namespace neutral::io::h5
