#pragma once

// The little of HDF5 that decks and results need. HDF5's own printing of errors is turned off.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "neutral/io/node.h"
#include "neutral/io/staged_file.h"

namespace neutral::io {

/// An array's extents, the slowest first: [z][y][x] or [y][x].
using Extents = std::vector<std::int64_t>;

/// A box within an array.
struct Slab {
  Extents first;
  Extents extents;
};

/// A deck's { file = ..., dataset = ... }: a number for each cell. Faults are thrown as BadInput, naming the deck's
/// line.
class CellDataset {
 public:
  /// Checks that the dataset is there, and has the mesh's extents, apart from extents of 1. It reads no values.
  CellDataset(const Node& node, Extents extents, InputFiles& files);
  [[nodiscard]] std::vector<double> read() const { return read({Extents(extents_.size()), extents_}); }
  [[nodiscard]] std::vector<double> read(const Slab& slab) const;
  /// Equal for two that name the same values.
  [[nodiscard]] std::string identity() const { return file_.string() + '\0' + dataset_; }

 private:
  Origin origin_;
  std::string key_;
  std::filesystem::path file_;
  std::string dataset_;
  Extents extents_;
};

/// Groups are made as they are needed. Faults are thrown as std::runtime_error.
class Hdf5Writer {
 public:
  /// Messages call the file `name`. HDF5 leaves the first `own_bytes` to the caller: 0, or a power of 2 from 512.
  Hdf5Writer(const StagedFile& file, std::string name, std::int64_t own_bytes = 0);
  Hdf5Writer(const Hdf5Writer&) = delete;
  Hdf5Writer& operator=(const Hdf5Writer&) = delete;
  ~Hdf5Writer();

  void write(const std::string& dataset, std::span<const double> values, const Extents& extents,
             const std::string& units);
  /// Makes a dataset of numbers, which are then written a slab at a time.
  void create(const std::string& dataset, const Extents& extents, const std::string& units);
  void write(const std::string& dataset, std::span<const double> values, const Slab& slab);
  /// Copies a group with all that it holds, a little at a time.
  void copy(const std::string& group, const Hdf5Writer& from);
  void copy(const std::string& group, const std::filesystem::path& from);
  void write(const std::string& dataset, const std::string& text);
  void write_texts(const std::string& dataset, const std::vector<std::string>& texts);
  void set_attribute(const std::string& object, const std::string& name, const std::string& text);
  void set_attribute(const std::string& object, const std::string& name, std::int64_t number);
  /// The file is complete only if this returns.
  void close();

 private:
  std::string name_;
  std::int64_t file_ = -1;
};

/// For a program that closes its own files: HDF5 1.10 crashes at exit if a full disk kept it from closing one.
void skip_hdf5_cleanup_at_exit();

}  // namespace neutral::io
