#include "coupled/matter.h"

#include "fields/exchange.h"
#include "fields/loops.h"

namespace neutral::coupled {

void Matter::add_fluid(std::string name, const Fluid& fluid) {
  parts_.push_back({std::move(name), fluid, field(), field()});
  fields::fill(executor_, grid_.shape(), parts_.back().fraction.view(), 1.0);
}

void Matter::copy(CellArray<const double> from, CellArray<double> to) const {
  fields::copy(executor_, "copy", grid_.shape(), from, to);
}

void Matter::follow_parts(const hydro::Solver& hydro) {
  if (parts_.size() == 1) return hydro.get(hydro::Quantity::density, parts_[0].density.cells());
  for (std::int64_t n = 0; n < std::ssize(parts_); ++n) {
    hydro.get(hydro::MaterialQuantity::fraction, n, parts_[n].fraction.cells());
    hydro.get(hydro::MaterialQuantity::own_density, n, parts_[n].density.cells());
  }
}

void Matter::follow_heat(const hydro::Solver& hydro) {
  hydro.get(hydro::Quantity::pressure, temperature.cells());
  FindTemperature kernel{
      .capacity = capacity.view(), .conductivity = conductivity.view(), .temperature = temperature.view()};
  for (const Part& part : parts_) {
    kernel.parts.at(kernel.count++) = {part.fluid, part.fraction.view(), part.density.view()};
  }
  fields::for_each(executor_, grid_.shape(), kernel);
}

void Matter::warm(double dt) {
  fields::for_each(executor_, grid_.shape(), Warm{dt, power.view(), capacity.view(), temperature.view()});
}

double Matter::heat() const { return integral(capacity, temperature); }

double Matter::total_heating() const {
  Field ones = field();
  fields::fill(executor_, grid_.shape(), ones.view(), 1.0);
  return integral(heating, ones);
}

double Matter::integral(const Field& one, const Field& other) const {
  return fields::reduce<fields::Sum>(executor_, grid_.shape(), Integrand{grid_.view(), one.view(), other.view()})[0];
}

}  // namespace neutral::coupled
