// Generators and elementary functions, on every instruction set that this processor has.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <pcg_random.hpp>
#include <random>
#include <vector>

#include "kernels.h"
#include "neutral/names.h"
#include "random/stream.h"
#include "simd/dispatch.h"

namespace neutral::test {
namespace {

constexpr std::uint64_t ones = ~std::uint64_t{0};

struct KnownAnswer {
  Block block;
  Pair output;
};

class Arithmetic : public testing::TestWithParam<Simd> {
 protected:
  /// Each answer comes to lie in each lane.
  void expect_answers(Rng rng, const std::array<KnownAnswer, 3>& answers) const {
    std::vector<Block> blocks;
    for (std::size_t n = 0; n < answers.size() * whole_packs; ++n) blocks.push_back(answers[n % answers.size()].block);
    tested.generate(rng, blocks);
    for (std::size_t n = 0; n < blocks.size(); ++n) EXPECT_EQ(blocks[n].counter, answers[n % answers.size()].output);
  }

  std::vector<Block> random_blocks() {
    std::vector<Block> blocks(256 * whole_packs);
    for (Block& block : blocks) block = {{random(), random()}, {random(), random()}};
    return blocks;
  }

  /// The special values with their nearest neighbours in [low, high], and then random ones from `make`.
  template <class Make>
  std::vector<double> arguments(const std::vector<double>& special, double low, double high, const Make& make) {
    std::vector<double> values;
    for (const double value : special) {
      values.insert(values.end(), {value, std::nextafter(value, low), std::nextafter(value, high)});
    }
    while (values.size() < 20'000 * whole_packs) values.push_back(make(core::to_unit(random())));
    return values;
  }

  /// The greatest error(found, argument). The results must also have the bits that scalar code gives.
  template <class Error>
  double worst_error(Function function, const std::vector<double>& inputs, const Error& error) const {
    std::vector<double> found = inputs;
    std::vector<double> scalar = inputs;
    tested.apply(function, found);
    kernels_for(Simd::scalar).apply(function, scalar);
    double worst = 0.0;
    for (std::size_t n = 0; n < inputs.size(); ++n) {
      if (std::bit_cast<std::uint64_t>(found[n]) != std::bit_cast<std::uint64_t>(scalar[n]) || std::isnan(found[n])) {
        ADD_FAILURE() << std::hexfloat << "at " << inputs[n] << ": " << found[n] << ", and scalar " << scalar[n];
        break;
      }
      worst = std::max(worst, static_cast<double>(error(found[n], static_cast<long double>(inputs[n]))));
    }
    return worst;
  }

  Kernels tested = kernels_for(GetParam());
  std::mt19937_64 random{1};
};

static_assert(std::numeric_limits<long double>::digits > 60, "the references need more digits than a double has");

long double last_places(double found, long double exact) {
  const double nearest = std::abs(static_cast<double>(exact));
  return std::abs(found - exact) / (std::nextafter(nearest, infinity) - nearest);
}

// The known answers are those of Random123's kat_vectors.

TEST_P(Arithmetic, ThreefryGivesTheKnownAnswers) {
  expect_answers(Rng::threefry, {{{{{0, 0}, {0, 0}}, {0xc2b6e3a8c2c69865, 0x6f81ed42f350084d}},
                                  {{{ones, ones}, {ones, ones}}, {0xe02cb7c4d95d277a, 0xd06633d0893b8b68}},
                                  {{{0x243f6a8885a308d3, 0x13198a2e03707344}, {0xa4093822299f31d0, 0x082efa98ec4e6c89}},
                                   {0x263c7d30bb0f0af1, 0x56be8361d3311526}}}});
}

TEST_P(Arithmetic, PhiloxGivesTheKnownAnswers) {
  expect_answers(Rng::philox, {{{{{0, 0}, {0, 0}}, {0xe169c58d'6627e8d5, 0x9b00dbd8'bc57ac4c}},
                                {{{ones, ones}, {ones, 0}}, {0x41c83b0e'408f276d, 0x6d5451fd'a20bc7c6}},
                                {{{0x85a308d3'243f6a88, 0x03707344'13198a2e}, {0x299f31d0'a4093822, 0}},
                                 {0x94fdcceb'd16cfe09, 0x24126ea1'5001e420}}}});
}

TEST_P(Arithmetic, PacksAgreeWithRandom123OnAnyCounterAndKey) {
  const std::vector<Block> inputs = random_blocks();
  std::vector<Block> threefry = inputs;
  std::vector<Block> philox = inputs;
  tested.generate(Rng::threefry, threefry);
  tested.generate(Rng::philox, philox);
  for (std::size_t n = 0; n < inputs.size(); ++n) {
    ASSERT_EQ(threefry[n].counter, core::threefry(inputs[n].counter, inputs[n].key));
    ASSERT_EQ(philox[n].counter, core::philox(inputs[n].counter, inputs[n].key[0]));
  }
}

TEST_P(Arithmetic, PcgFollowsPcgCpp) {
  std::vector<Block> blocks = random_blocks();
  std::vector<pcg_engines::setseq_rxs_m_xs_64_64> engines;
  for (Block& block : blocks) {
    const auto [seed, sequence] = block.key;
    engines.emplace_back(seed, sequence);
    const std::uint64_t increment = 2 * sequence + 1;
    block.key = {(seed + increment) * pcg_detail::default_multiplier<std::uint64_t>::multiplier() + increment,
                 increment};
  }
  for (int round = 0; round < 8; ++round) {
    tested.generate(Rng::pcg, blocks);
    for (std::size_t n = 0; n < blocks.size(); ++n) ASSERT_EQ(blocks[n].counter, (Pair{engines[n](), engines[n]()}));
  }
}

TEST_P(Arithmetic, AStreamIsTheSameInAnyLaneAndInAnyGrouping) {
  for (const Rng rng : {Rng::philox, Rng::threefry, Rng::pcg}) {
    std::vector<Drawing> drawings;
    for (const Block& block : random_blocks()) drawings.push_back({block.key});
    tested.draw(rng, drawings);
    for (const Drawing& drawing : drawings) {
      auto alone = core::open_stream<double>(rng, drawing.identity);
      for (std::size_t k = 0; k < drawing.numbers.size(); k += 2) {
        const auto [a, b] = core::draw(rng, alone);
        ASSERT_EQ(std::pair(drawing.numbers[k], drawing.numbers[k + 1]), std::pair(a, b)) << name(rng);
      }
    }
  }
}

TEST(RandomNumber, IsNeverZeroOrOne) {
  EXPECT_EQ(core::to_unit(std::uint64_t{0}), 0x1p-53);
  EXPECT_EQ(core::to_unit(ones), 1.0 - 0x1p-53);
}

TEST_P(Arithmetic, MinusLogIsGoodToFourLastPlaces) {
  constexpr double least = std::numeric_limits<double>::min();
  constexpr double most = std::numeric_limits<double>::max();
  const std::vector special{least, 0x1p-53, 0.5, std::numbers::sqrt2 / 2, 1.0, std::numbers::sqrt2, 2.0, most};
  const auto error = [](double found, long double x) { return last_places(found, -std::log(x)); };
  using Make = double (*)(double);
  for (const Make make :
       std::array<Make, 3>{[](double u) { return u; }, [](double u) { return 1.0 - std::exp(-36 * u) / 2; },
                           [](double u) { return std::exp(1400 * u - 700); }}) {
    EXPECT_LE(worst_error(Function::minus_log, arguments(special, least, most, make), error), 4.0);
  }
}

TEST_P(Arithmetic, ExponentialIsGoodToTwoLastPlaces) {
  const std::vector special{-1e300, -700.0, -std::numbers::ln2 / 2, 0.0, std::numbers::ln2 / 2, 700.0, 1e300};
  const auto error = [](double found, long double x) {
    return last_places(found, std::exp(std::clamp(x, -700.0L, 700.0L)));
  };
  for (const double reach : {1.0, 700.0}) {
    const auto inputs = arguments(special, -infinity, infinity, [reach](double u) { return reach * (2 * u - 1); });
    EXPECT_LE(worst_error(Function::exponential, inputs, error), 2.0);
  }
}

TEST_P(Arithmetic, TurnIsGoodToItsStatedError) {
  constexpr long double circle = 2 * std::numbers::pi_v<long double>;
  const auto inputs = arguments({0.0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1.0}, 0.0, 1.0, std::identity());
  const auto cosine = [](double found, long double x) { return std::abs(found - std::cos(circle * x)); };
  const auto sine = [](double found, long double x) { return std::abs(found - std::sin(circle * x)); };
  EXPECT_LE(worst_error(Function::cosine_of_turn, inputs, cosine), 4e-16);
  EXPECT_LE(worst_error(Function::sine_of_turn, inputs, sine), 4e-16);
}

INSTANTIATE_TEST_SUITE_P(On, Arithmetic, testing::ValuesIn(core::usable_simd()),
                         [](const auto& test) { return std::string(name(test.param)); });

}  // namespace
}  // namespace neutral::test
