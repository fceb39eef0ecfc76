#pragma once

// A host's own arrays, where an executor's kernels can reach them. One that is there already is used in place.
// `key` names the call or the value in errors.

#include <string>
#include <string_view>

#include "fields/array.h"

namespace neutral::fields {

/// An array to be read.
class Input {
 public:
  /// Throws InputError if the array is null, or is not in the memory that it claims.
  Input(const Executor& executor, const std::string& key, const Shape& shape, CellArray<const double> array);
  [[nodiscard]] const CellArray<const double>& cells() const { return cells_; }

 private:
  Array<double> staged_;
  CellArray<const double> cells_;
};

/// An array of which every cell is to be written. It has its values after finish().
class Output {
 public:
  Output(const Executor& executor, const std::string& key, const Shape& shape, CellArray<double> array);
  [[nodiscard]] const CellArray<double>& cells() const { return cells_; }
  void finish() const;

 private:
  const Executor& executor_;
  Shape shape_;
  CellArray<double> array_;
  Array<double> staged_;
  CellArray<double> cells_;
};

/// Between any two arrays, on the host or the executor's GPU.
void copy(const Executor& executor, const std::string& key, const Shape& shape, CellArray<const double> from,
          CellArray<double> to);

void fill(const Executor& executor, const Shape& shape, View<double> field, double value);

/// What require_cells asks of a quantity, and how its error reads: "cell (4, 0, 0) has density -1 kg/m^3, the first of
/// 3 bad cells. Density must be > 0."
struct Rule {
  std::string_view quantity;
  std::string_view units;
  double least = 0.0;
  double greatest = 0.0;
  std::string_view sentence;
};

/// Throws InputError unless every value lies in [least, greatest]. The array must be within the executor's reach.
void require_cells(const Executor& executor, const std::string& key, const Shape& shape, CellArray<const double> array,
                   const Rule& rule);

}  // namespace neutral::fields
