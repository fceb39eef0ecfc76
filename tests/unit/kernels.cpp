#include "kernels.h"

#include "random/stream.h"
#include "simd/dispatch.h"
#include "simd/elementary.h"
#include "xs/interpolate.h"

NEUTRAL_TARGET_BEGIN
namespace {

using test::Pair;
constexpr std::size_t lanes = Lanes<Pack>::count;

template <class Item>
Words<WordOf<Pack>> load_pairs(const Item* items, Pair Item::*member) {
  Words<WordOf<Pack>> words;
  for (int word = 0; word < 2; ++word) {
    LaneArray<Pack> bits;
    for (std::size_t lane = 0; lane < lanes; ++lane) bits[lane] = from_bits((items[lane].*member)[word]);
    words[word] = to_bits(Lanes<Pack>::load(bits.data()));
  }
  return words;
}

void store_words(const Words<WordOf<Pack>>& words, test::Block* blocks, Pair test::Block::*member) {
  for (int word = 0; word < 2; ++word) {
    std::array<std::uint64_t, lanes> bits;
    store(words[word], bits.data());
    for (std::size_t lane = 0; lane < lanes; ++lane) (blocks[lane].*member)[word] = bits[lane];
  }
}

void generate_all(Rng rng, std::span<test::Block> blocks) {
  for (std::size_t n = 0; n < blocks.size(); n += lanes) {
    auto words = load_pairs(&blocks[n], &test::Block::counter);
    auto key = load_pairs(&blocks[n], &test::Block::key);
    if (rng == Rng::threefry) words = threefry(words, key);
    if (rng == Rng::philox) words = philox_each(Several<WordOf<Pack>, 1>{words}, {key[0]})[0];
    if (rng == Rng::pcg) words = {pcg(key[0], key[1]), pcg(key[0], key[1])};
    store_words(words, &blocks[n], &test::Block::counter);
    store_words(key, &blocks[n], &test::Block::key);
  }
}

/// Two packs draw twice together, and then each once more alone.
void draw_all(Rng rng, std::span<test::Drawing> drawings) {
  for (std::size_t n = 0; n < drawings.size(); n += 2 * lanes) {
    std::array<Stream<Pack>, 2> streams;
    for (std::size_t pack = 0; pack < 2; ++pack) {
      streams[pack] = open_stream<Pack>(rng, load_pairs(&drawings[n + pack * lanes], &test::Drawing::identity));
    }
    const auto both = draw_each<2>(rng, streams);
    for (std::size_t pack = 0; pack < 2; ++pack) {
      const std::array draws{both[pack][0], both[pack][1], draw(rng, streams[pack])};
      for (std::size_t k = 0; k < 2 * draws.size(); ++k) {
        const auto numbers = lanes_of(k % 2 == 0 ? draws[k / 2].a : draws[k / 2].b);
        for (std::size_t lane = 0; lane < lanes; ++lane) drawings[n + pack * lanes + lane].numbers[k] = numbers[lane];
      }
    }
  }
}

void apply_all(test::Function function, std::span<double> values) {
  for (std::size_t n = 0; n < values.size(); n += lanes) {
    const Pack x = Lanes<Pack>::load(&values[n]);
    if (function == test::Function::minus_log) store(minus_log(x), &values[n]);
    if (function == test::Function::exponential) store(exponential(x), &values[n]);
    if (function == test::Function::cosine_of_turn) store(turn(x).cosine, &values[n]);
    if (function == test::Function::sine_of_turn) store(turn(x).sine, &values[n]);
  }
}

void interpolate_all(const TablesView& tables, std::span<const std::int32_t> rows, std::span<const double> energy_ev,
                     std::span<std::array<double, 3>> found) {
  for (std::size_t n = 0; n < rows.size(); n += lanes) {
    const auto pack = interpolate(tables, &rows[n], Lanes<Pack>::load(&energy_ev[n]));
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      found[n + lane] = {lanes_of(pack.scatter)[lane], lanes_of(pack.absorb)[lane], lanes_of(pack.heating)[lane]};
    }
  }
}

}  // namespace
NEUTRAL_TARGET_END

template <>
neutral::test::Kernels neutral::test::kernels<neutral::Simd::NEUTRAL_SIMD>() {
  return {core::generate_all, core::draw_all, core::apply_all, core::interpolate_all};
}

#ifndef NEUTRAL_HIGHWAY
neutral::test::Kernels neutral::test::kernels_for(Simd simd) {
  return core::dispatch(simd, [](auto target) { return kernels<target>(); });
}
#endif
