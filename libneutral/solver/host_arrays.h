#pragma once

// Checks of the arrays that a host passes.

#include <span>
#include <string>

#include "solver/setup.h"

namespace neutral::core {

template <class T>
CellArray<T> checked(const std::string& key, CellArray<T> array, const Setup& setup) {
  require_array(key, array.data);
  if (array.memory == Memory::device && setup.options.device == "cpu") {
    throw InputError(key, "the array is marked Memory::device, but the solver runs on the CPU.");
  }
  return array;
}

template <class T>
CellArray<T> checked(const std::string& key, std::span<T> values, const Setup& setup) {
  require_cells(key, values.size(), setup.axes.mesh());
  return checked(key, cell_array(values.data(), setup.axes.mesh()), setup);
}

}  // namespace neutral::core
