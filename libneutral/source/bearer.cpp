#include "source/bearer.h"

#include "bank/migration.h"
#include "source/birth.h"

NEUTRAL_TARGET_BEGIN
namespace {

void bear_packs(const Model& model, const Births& births, Migrant* to) {
  constexpr int lanes = Lanes<Pack>::count;
  alignas(64) std::array<double, std::size_t{field::count} * lanes> fields{};
  const Adjacent<Pack, std::integral_constant<std::int64_t, lanes>> p{fields.data(), {}};
  for (std::int64_t first = 0; first < births.count; first += lanes) {
    give_birth(model, p, {births.batch, false, births.number + first, lanes, births.weight});
    for (int lane = 0; lane < lanes && first + lane < births.count; ++lane) {
      to[first + lane] = to_unborn(p.lane(lane), births.batch);
    }
  }
}

}  // namespace
NEUTRAL_TARGET_END

template <>
void neutral::core::bear<neutral::Simd::NEUTRAL_SIMD>(const Model& model, const Births& births, Migrant* to) {
  bear_packs(model, births, to);
}
