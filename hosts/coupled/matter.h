#pragma once

#include <string>
#include <vector>

#include "coupled/kernels.h"
#include "neutral/hydro.h"

namespace neutral::coupled {

/// The host's own fields, through which the packages talk. They lie on the device that the packages run on.
class Matter {
 public:
  using Field = fields::Field<double>;

  struct Part {
    std::string name;
    Fluid fluid;
    Field fraction;  ///< of the volume
    Field density;   ///< its own
  };

  Matter(const Mesh& mesh, const fields::Options& options) : executor_(options), grid_(executor_, mesh) {}
  static double bytes_per_cell(std::size_t fluids) { return static_cast<double>(6 + 2 * fluids) * sizeof(double); }

  /// In the order of hydro's materials.
  void add_fluid(std::string name, const Fluid& fluid);
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

  /// Between a field and any array.
  void copy(CellArray<const double> from, CellArray<double> to) const;
  /// Waits for a GPU.
  void wait() const { executor_.wait(); }
  [[nodiscard]] const fields::Options& options() const { return executor_.options(); }

  /// Takes each fluid's fraction and density.
  void follow_parts(const hydro::Solver& hydro);
  /// After that: works out the heat capacity, conductivity and temperature.
  void follow_heat(const hydro::Solver& hydro);
  /// Heats each cell with `power`, where nothing moves or conducts.
  void warm(double dt);

  /// The sum of heat capacity x temperature x volume, in J.
  [[nodiscard]] double heat() const;
  /// Of `heating`, in W.
  [[nodiscard]] double total_heating() const;

 private:
  [[nodiscard]] Field field() const { return {executor_, grid_.shape()}; }
  [[nodiscard]] double integral(const Field& one, const Field& other) const;

  fields::Executor executor_;
  fields::Grid grid_;
  std::vector<Part> parts_;

 public:
  Field heating = field();       ///< W/m^3, as the deck gives it
  Field power = field();         ///< W/m^3 in the last step: that, and the neutrons'
  Field conducted = field();     ///< J/m^3 that the last step's conduction brought to a fluid
  Field capacity = field();      ///< J/m^3/K
  Field conductivity = field();  ///< W/m/K
  Field temperature = field();   ///< K
};

}  // namespace neutral::coupled
