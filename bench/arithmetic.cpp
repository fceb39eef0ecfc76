// Kernels that only compute, and the rates of the vector units that bind them. An item is one lane's worth.

#include <array>

#include "neutral/names.h"
#include "physics/kinematics.h"
#include "random/stream.h"
#include "suites.h"

NEUTRAL_TARGET_BEGIN
namespace {

constexpr std::int64_t lanes = Lanes<Pack>::count;
constexpr std::int64_t packs = 256 / lanes;
using Column = std::array<Pack, packs>;

Column random_column(std::uint64_t key) {
  Stream<Pack> stream{{to_word(Lanes<Pack>::iota()), key}, std::uint64_t{0}};
  Column column;
  for (Pack& value : column) value = draw(Rng::threefry, stream).a;
  return column;
}

/// An item is a draw of two numbers. Two registers of particles draw twice at once, as they do in a collision.
template <Rng Generator>
void draws(benchmark::State& state) {
  constexpr int together = 2 / pack_registers;
  const std::array<Column, 2> identities{random_column(1), random_column(2)};
  Column positions = random_column(3);
  std::array<std::array<Draw<Pack>, 2>, packs> drawn;
  while (state.KeepRunning()) {
    for (std::int64_t n = 0; n < packs; n += together) {
      std::array<Stream<Pack>, together> streams;
      for (int k = 0; k < together; ++k) {
        streams[k] = {{to_bits(identities[0][n + k]), to_bits(identities[1][n + k])}, to_bits(positions[n + k])};
      }
      const auto all = draw_each<2>(Generator, streams);
      for (int k = 0; k < together; ++k) {
        drawn[n + k] = all[k];
        positions[n + k] = from_bits(streams[k].position);
      }
    }
    benchmark::DoNotOptimize(drawn.data());
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * 2 * packs * lanes);
}

/// An exit direction in the centre of mass, the direction and energy in the laboratory, and the new speed.
void elastic(benchmark::State& state) {
  Column polar = random_column(1);
  Column azimuth = random_column(2);
  std::array<Triple<Pack>, packs> directions;
  directions.fill({1.0, 0.0, 0.0});
  Column speeds;
  benchmark::DoNotOptimize(polar.data());
  benchmark::DoNotOptimize(azimuth.data());
  while (state.KeepRunning()) {
    for (std::int64_t n = 0; n < packs; ++n) {
      const auto exit = scatter_elastic(directions[n], isotropic(polar[n], azimuth[n]), Pack(1.0 / 13.0));
      directions[n] = exit.direction;
      speeds[n] = neutron_speed(1e6 * exit.energy_ratio);
    }
    benchmark::DoNotOptimize(speeds.data());
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * packs * lanes);
}

void free_path(benchmark::State& state) {
  Column numbers = random_column(1);
  Column depths;
  benchmark::DoNotOptimize(numbers.data());
  while (state.KeepRunning()) {
    for (std::int64_t n = 0; n < packs; ++n) depths[n] = minus_log(numbers[n]);
    benchmark::DoNotOptimize(depths.data());
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * packs * lanes);
}

#ifdef NEUTRAL_HIGHWAY
enum class Operation { integer_add, multiply_add, divide, root };

/// Enough independent chains to hide the operation's latency, and few enough to stay in registers.
template <Operation What>
void vector_limit(benchmark::State& state) {
  constexpr int chains = 12 / pack_registers;
  constexpr int rounds = 1024;
  const Column start = random_column(1);
  const Pack factor = 1.0 + start.back() * 1e-9;
  while (state.KeepRunning()) {
    std::array<PackWord, chains> words;
    NEUTRAL_UNROLL
    for (int n = 0; n < chains; ++n) words[n] = to_bits(start[n]);
    for (int round = 0; round < rounds; ++round) {
      NEUTRAL_UNROLL
      for (int n = 0; n < chains; ++n) {
        PackWord word = words[n];  // a copy, or the array would stay in memory
        if constexpr (What == Operation::integer_add) word = word + to_bits(factor);
        if constexpr (What == Operation::multiply_add) word = to_bits(mul_add(from_bits(word), factor, factor));
        if constexpr (What == Operation::divide) word = to_bits(from_bits(word) / factor);
        if constexpr (What == Operation::root) word = to_bits(sqrt(from_bits(word) + factor));
        keep_in_order(word);
        words[n] = word;
      }
    }
  }
  state.SetItemsProcessed(state.iterations() * chains * rounds * lanes);
}
#endif

}  // namespace
NEUTRAL_TARGET_END

template <>
void neutral::bench::add_arithmetic<neutral::Simd::NEUTRAL_SIMD>() {
  using namespace core;
  const std::string simd(name(Simd::NEUTRAL_SIMD));
  add("generator/philox/" + simd, draws<Rng::philox>);
  add("generator/threefry/" + simd, draws<Rng::threefry>);
  add("generator/pcg/" + simd, draws<Rng::pcg>);
  add("kinematics/elastic/" + simd, elastic);
  add("kinematics/free_path/" + simd, free_path);
#ifdef NEUTRAL_HIGHWAY
  add("limit/integer_add/" + simd, vector_limit<Operation::integer_add>);
  add("limit/multiply_add/" + simd, vector_limit<Operation::multiply_add>);
  add("limit/divide/" + simd, vector_limit<Operation::divide>);
  add("limit/root/" + simd, vector_limit<Operation::root>);
#endif
}
