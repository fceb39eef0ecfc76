#include "fields/exchange.h"

#include <fmt/core.h>

#include "fields/exchange_kernels.h"
#include "neutral/error.h"

namespace neutral::fields {
namespace {

CellArray<double> packed(double* values, const Shape& shape, Memory memory) {
  return {values, {1, shape[0], shape[0] * shape[1]}, memory};
}

/// Whether kernels can use the array in place.
bool within_reach(const Executor& executor, const std::string& key, const CellArray<const double>& array) {
  if (array.data == nullptr) throw InputError(key, "was given a null array. It needs a value for each cell.");
  if (array.memory == Memory::device && !(executor.on_gpu() && gpu::reaches(executor.gpu(), array.data))) {
    throw InputError(key, fmt::format("was given an array that is marked as device memory, but it is not in the memory "
                                      "of the solver's device, '{}'.",
                                      executor.options().device));
  }
  return array.memory == executor.memory();
}

}  // namespace

Input::Input(const Executor& executor, const std::string& key, const Shape& shape, CellArray<const double> array)
    : cells_(array) {
  if (within_reach(executor, key, array)) return;
  std::vector<double> values(cell_count(shape));
  detail::run_on_cpu(executor, detail::Each<Copy>{shape, {array, packed(values.data(), shape, Memory::host)}});
  staged_ = Array<double>(executor, values);
  cells_ = packed(staged_.data(), shape, Memory::device);
}

Output::Output(const Executor& executor, const std::string& key, const Shape& shape, CellArray<double> array)
    : executor_(executor), shape_(shape), array_(array), cells_(array) {
  if (within_reach(executor, key, array)) return;
  staged_ = Array<double>(executor, cell_count(shape));
  cells_ = packed(staged_.data(), shape, Memory::device);
}

void Output::finish() const {
  if (staged_.size() == 0) return;
  std::vector<double> values = staged_.download(executor_);
  detail::run_on_cpu(executor_, detail::Each<Copy>{shape_, {packed(values.data(), shape_, Memory::host), array_}});
}

void copy(const Executor& executor, const std::string& key, const Shape& shape, CellArray<const double> from,
          CellArray<double> to) {
  const Input input(executor, key, shape, from);
  const Output output(executor, key, shape, to);
  for_each(executor, shape, Copy{input.cells(), output.cells()});
  output.finish();
}

void fill(const Executor& executor, const Shape& shape, View<double> field, double value) {
  for_each(executor, shape, Fill{field, value});
}

void require_cells(const Executor& executor, const std::string& key, const Shape& shape, CellArray<const double> array,
                   const Rule& rule) {
  const CountBad bad{array, rule.least, rule.greatest};
  const auto count = static_cast<Index>(reduce<Sum>(executor, shape, bad)[0]);
  if (count == 0) return;
  const auto first = static_cast<Index>(reduce<Least>(executor, shape, NumberBad{bad, shape})[0]);
  const Shape at = cell_numbered(shape, first);
  double value = 0.0;
  executor.copy(&value, &array(at[0], at[1], at[2]), sizeof value);
  const std::string others = count > 1 ? fmt::format(", the first of {} bad cells", count) : "";
  throw InputError(key, fmt::format("cell ({}, {}, {}) has {} {}{}{}{}. {}", at[0], at[1], at[2], rule.quantity, value,
                                    rule.units.empty() ? "" : " ", rule.units, others, rule.sentence));
}

}  // namespace neutral::fields
