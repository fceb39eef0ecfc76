#pragma once

// The exact solution of the Riemann problem between two stiffened gases. Each is an ideal gas in p + p_infinity.

#include <algorithm>
#include <cmath>

#include "neutral/hydro.h"

namespace neutral::hydro::test {

struct Side {
  double density;
  double velocity;
  double pressure;
  Material material{};
};

class Riemann {
 public:
  Riemann(const Side& left, const Side& right) : left_(left), right_(right) {
    double low = -std::min(left.material.p_infinity, right.material.p_infinity);
    double high = 1e15;
    for (int halving = 0; halving < 200; ++halving) {
      pressure_ = (low + high) / 2;
      (loss(left) + loss(right) > left.velocity - right.velocity ? high : low) = pressure_;
    }
    velocity_ = left.velocity - loss(left);
  }

  /// The state at x / t, for a start with the break at x = 0.
  [[nodiscard]] Side at(double speed) const {
    if (speed < velocity_) return behind_left_wave(left_, velocity_, speed);
    Side mirrored = right_;
    mirrored.velocity *= -1.0;
    mirrored = behind_left_wave(mirrored, -velocity_, -speed);
    mirrored.velocity *= -1.0;
    return mirrored;
  }

  [[nodiscard]] double pressure() const { return pressure_; }
  [[nodiscard]] double velocity() const { return velocity_; }

 private:
  static double sound(const Side& side) {
    return std::sqrt(side.material.gamma * (side.pressure + side.material.p_infinity) / side.density);
  }
  [[nodiscard]] double ratio(const Side& side) const {
    return (pressure_ + side.material.p_infinity) / (side.pressure + side.material.p_infinity);
  }
  [[nodiscard]] double shock_mach(const Side& side) const {
    const double g = side.material.gamma;
    return std::sqrt(((g + 1) * ratio(side) + g - 1) / (2 * g));
  }
  /// The velocity that a side loses towards the contact.
  [[nodiscard]] double loss(const Side& side) const {
    const double g = side.material.gamma;
    if (ratio(side) > 1.0) return (pressure_ - side.pressure) / (side.density * sound(side) * shock_mach(side));
    return 2 * sound(side) / (g - 1) * (std::pow(ratio(side), (g - 1) / (2 * g)) - 1);
  }

  [[nodiscard]] Side behind_left_wave(const Side& side, double contact, double speed) const {
    const auto [g, stiffness] = side.material;
    const double c = sound(side);
    if (ratio(side) > 1.0) {
      const double shock = side.velocity - c * shock_mach(side);
      return speed < shock ? side
                           : Side{side.density * (side.velocity - shock) / (contact - shock), contact, pressure_};
    }
    const double u = std::clamp(2 / (g + 1) * (c + (g - 1) / 2 * side.velocity + speed), side.velocity, contact);
    const double cooling = 1 - (g - 1) / 2 * (u - side.velocity) / c;
    return {side.density * std::pow(cooling, 2 / (g - 1)), u,
            (side.pressure + stiffness) * std::pow(cooling, 2 * g / (g - 1)) - stiffness};
  }

  Side left_;
  Side right_;
  double pressure_ = 0.0;
  double velocity_ = 0.0;
};

}  // namespace neutral::hydro::test
