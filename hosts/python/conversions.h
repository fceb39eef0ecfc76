#pragma once

// Between Python's objects and the library's. The package's Python code has checked types and shapes before.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <system_error>

#include "neutral/io/value.h"
#include "neutral/solver.h"

namespace neutral::python {

namespace nb = nanobind;

/// Text comes as bytes, since the name of a file need not be UTF-8.
inline std::string text_of(nb::handle bytes) {
  const auto held = nb::cast<nb::bytes>(bytes);
  return {held.c_str(), held.size()};
}

inline nb::object str_of(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

inline io::Value value_of(nb::handle object) {
  if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
  if (nb::isinstance<nb::int_>(object)) return nb::cast<std::int64_t>(object);
  if (nb::isinstance<nb::float_>(object)) return nb::cast<double>(object);
  if (nb::isinstance<nb::bytes>(object)) return text_of(object);
  if (nb::isinstance<nb::dict>(object)) {
    io::Value::Members members;
    for (const auto [name, member] : nb::borrow<nb::dict>(object)) members.push_back({text_of(name), value_of(member)});
    return members;
  }
  io::Value::Array items;
  for (const nb::handle item : object) items.push_back(value_of(item));
  return items;
}

inline nb::object object_of(const io::Value& value) {
  if (const auto* truth = std::get_if<bool>(&value.data)) return nb::bool_(*truth);
  if (const auto* integer = std::get_if<std::int64_t>(&value.data)) return nb::int_(*integer);
  if (const auto* number = std::get_if<double>(&value.data)) return nb::float_(*number);
  if (const auto* text = std::get_if<std::string>(&value.data)) return str_of(*text);
  if (const auto* members = std::get_if<io::Value::Members>(&value.data)) {
    nb::dict table;
    for (const auto& [name, member] : *members) table[str_of(name)] = object_of(member);
    return table;
  }
  if (const auto* items = std::get_if<io::Value::Array>(&value.data)) {
    nb::list list;
    for (const io::Value& item : *items) list.append(object_of(item));
    return list;
  }
  return nb::none();
}

template <class T>
nb::object list_of(const std::vector<T>& items) {
  return object_of(io::Value::Array(items.begin(), items.end()));
}

/// An array of bytes that owns `items`, and that NumPy can view as their type.
template <class T>
nb::object memory_of(std::vector<T> items) {
  auto* const kept = new std::vector<T>(std::move(items));
  const nb::capsule owner(kept, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return nb::ndarray<nb::numpy, std::uint8_t>(kept->data(), {kept->size() * sizeof(T)}, owner).cast();
}

/// `array` has the shape (z, y, x) or (y, x).
template <class T>
CellArray<T> cells_of(const nb::ndarray<T>& array) {
  const bool on_gpu =
      array.device_type() == nb::device::cuda::value || array.device_type() == nb::device::cuda_managed::value;
  CellArray<T> cells{array.data(), {}, on_gpu ? Memory::device : Memory::host};
  for (std::size_t axis = 0; axis < array.ndim(); ++axis) cells.stride.at(axis) = array.stride(array.ndim() - 1 - axis);
  return cells;
}

inline void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto set = [](const char* type, const std::exception& error) {
    PyErr_SetObject(nb::module_::import_("neutral.errors").attr(type).ptr(), str_of(error.what()).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    set("InputError", error);
  } catch (const io::BadInput& error) {
    set("InputError", error);
  } catch (const Cancelled& error) {
    set("Cancelled", error);
  } catch (const RunError& error) {
    set("RunError", error);
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), str_of(error.what())).ptr());
  }
}

}  // namespace neutral::python
