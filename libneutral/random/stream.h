#pragma once

// A particle's random numbers: a function of its identity and of how many it has drawn.

#include <array>
#include <cstdint>

#include "neutral/options.h"
#include "random/generators.h"

NEUTRAL_TARGET_BEGIN

template <class Real>
struct Stream {
  Words<WordOf<Real>> identity;
  WordOf<Real> position;  ///< the count of draws, or PCG's state
};

/// Two independent numbers, even on (0, 1).
template <class Real>
struct Draw {
  Real a;
  Real b;
};

template <class Real>
NEUTRAL_INLINE Stream<Real> open_stream(Rng rng, Words<WordOf<Real>> identity) {
  using Word = WordOf<Real>;
  const Word zero(std::uint64_t{0});
  // PCG streams that start from related states are related, and the mini-app's identities are small counts.
  return {identity, rng == Rng::pcg ? threefry(Words<Word>{zero, zero}, identity)[0] : zero};
}

/// The middle of one of 2^52 equal parts of (0, 1).
template <class Word>
NEUTRAL_INLINE auto to_unit(Word word) {
  return from_bits(shift_right<12>(word) | to_bits(1.0)) - (1.0 - 0x1p-53);
}

/// `Count` draws from each of several streams.
template <std::size_t Count, class Real, std::size_t Streams>
NEUTRAL_INLINE std::array<std::array<Draw<Real>, Count>, Streams> draw_each(
    Rng rng, std::array<Stream<Real>, Streams>& streams) {
  using Word = WordOf<Real>;
  constexpr std::size_t total = Count * Streams;
  Several<Word, total> words;
  if (rng == Rng::pcg) {
    NEUTRAL_UNROLL
    for (std::size_t n = 0; n < total; ++n) {
      Stream<Real>& stream = streams[n / Count];
      const Word increment = (stream.identity[0] + stream.identity[0] + stream.identity[1]) | std::uint64_t{1};
      words[n] = {pcg(stream.position, increment), pcg(stream.position, increment)};
    }
  } else {
    // Threefry's key is the whole identity. Philox's holds half, and its counter the rest.
    Several<Word, total> identities;
    std::array<Word, total> halves;
    NEUTRAL_UNROLL
    for (std::size_t n = 0; n < total; ++n) {
      Stream<Real>& stream = streams[n / Count];
      identities[n] = stream.identity;
      halves[n] = stream.identity[0];
      words[n] = {stream.position, rng == Rng::philox ? stream.identity[1] : Word(std::uint64_t{0})};
      stream.position = stream.position + std::uint64_t{1};
    }
    words = rng == Rng::philox ? philox_each(words, halves) : threefry_each(words, identities);
  }
  std::array<std::array<Draw<Real>, Count>, Streams> draws;
  NEUTRAL_UNROLL
  for (std::size_t n = 0; n < total; ++n) draws[n / Count][n % Count] = {to_unit(words[n][0]), to_unit(words[n][1])};
  return draws;
}

template <std::size_t Count, class Real>
NEUTRAL_INLINE std::array<Draw<Real>, Count> draw_several(Rng rng, Stream<Real>& stream) {
  std::array<Stream<Real>, 1> streams{stream};
  const auto draws = draw_each<Count>(rng, streams)[0];
  stream.position = streams[0].position;
  return draws;
}

template <class Real>
NEUTRAL_INLINE Draw<Real> draw(Rng rng, Stream<Real>& stream) {
  return draw_several<1>(rng, stream)[0];
}

/// The identity of the particle that is born as number `index` of a step.
template <class Word>
NEUTRAL_INLINE Words<Word> source_identity(std::uint64_t seed, std::uint64_t step, Word index) {
  return threefry(Words<Word>{index, Word(step)}, Words<Word>{Word(seed), Word(std::uint64_t{0})});
}

/// The same for number `order` of a batch's births in one cell. `key` stands for the source and the cell.
template <class Word>
NEUTRAL_INLINE Words<Word> cell_source_identity(std::uint64_t seed, std::uint64_t step, Word key, std::uint64_t batch,
                                                Word order) {
  return threefry(Words<Word>{order, Word(step + (batch << 48))}, Words<Word>{Word(seed), key + std::uint64_t{1}});
}

/// The same for number `index` of the particles that a host adds to a step.
NEUTRAL_INLINE Words<std::uint64_t> added_identity(std::uint64_t seed, std::uint64_t step, std::uint64_t index) {
  return threefry(Words<std::uint64_t>{index, step}, Words<std::uint64_t>{seed, ~std::uint64_t{0}});
}

/// The identity of a particle's child number `order`, from 1, among those made since its last draw.
NEUTRAL_INLINE Words<std::uint64_t> child_identity(const Stream<double>& parent, std::uint64_t order) {
  return threefry(Words<std::uint64_t>{parent.position, order}, parent.identity);
}

NEUTRAL_TARGET_END
