#pragma once

namespace neutral::core {

// CODATA 2018.
inline constexpr double neutron_mass_kg = 1.67492749804e-27;
inline constexpr double neutron_rest_energy_ev = 939.56542052e6;
inline constexpr double light_speed = 299'792'458.0;
inline constexpr double barn_m2 = 1e-28;

inline constexpr double smallest_normal = 0x1p-1022;

}  // namespace neutral::core
