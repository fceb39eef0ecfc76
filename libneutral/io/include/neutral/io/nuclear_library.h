#pragma once

// Materials from a library of evaluated data in OpenMC's HDF5 format.

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "neutral/nuclide.h"

namespace neutral::io {

inline constexpr double room_temperature = 293.6;

/// A material as a deck gives it. Amounts are in proportion to each other, over both lists.
struct Composition {
  using Amounts = std::vector<std::pair<std::string, double>>;
  enum class Fractions { atom, mass };

  Amounts nuclides{};
  Amounts elements{};
  Amounts enrichment{};  ///< an isotope's share of its element's atoms; the others keep their natural ratios
  Fractions fractions = Fractions::atom;
  double temperature = room_temperature;  ///< in kelvin
};

/// Reads a nuclide when it is first asked for, and keeps it. A file that cannot be used is thrown as BadInput, and a
/// request that the library cannot meet as InputError, with the key of a Composition's member.
class NuclearLibrary {
 public:
  /// `index` is the library's cross_sections.xml.
  explicit NuclearLibrary(std::filesystem::path index);

  [[nodiscard]] bool has(const std::string& name) const { return entries_.contains(name); }
  /// At the nearest temperature that the library has, which must be within 10 K.
  std::shared_ptr<const Nuclide> nuclide(const std::string& name, double temperature = room_temperature);
  Evaluated material(const Composition& composition);

  /// The index, and the file of each nuclide so far.
  [[nodiscard]] const std::vector<std::filesystem::path>& files_read() const { return files_read_; }

 private:
  struct Entry {
    std::filesystem::path file;
    std::map<std::string, double> kelvins{};  ///< by the file's label, once it has been opened
    std::map<std::string, std::shared_ptr<const Nuclide>> loaded{};
  };

  std::map<std::string, Entry> entries_;
  std::vector<std::filesystem::path> files_read_;
};

}  // namespace neutral::io
