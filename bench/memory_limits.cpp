// What the caches and the memory can do at best, on huge pages.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>
#include <random>

#include "suites.h"
#include "support/buffer.h"

namespace neutral::bench {
namespace {

constexpr std::int64_t words_per_line = 8;
constexpr std::int64_t memory_bytes = std::int64_t{512} << 20;
constexpr std::int64_t accesses = 1 << 14;

/// Made once for all benchmarks, since fresh memory is slow to touch.
template <class Word>
Word* memory() {
  static core::Buffer<Word> words = [] {
    core::Buffer<Word> fresh(memory_bytes / sizeof(Word));
    std::ranges::fill(fresh.span(), Word{1});
    return fresh;
  }();
  return words.data();
}

/// A full-period sequence on any power of two, in an order that no prefetcher follows.
constexpr std::uint64_t next_in_cycle(std::uint64_t number) {
  return number * 6364136223846793005U + 1442695040888963407U;
}

/// The first words of random cache lines among the first `bytes`.
class RandomLines {
 public:
  RandomLines(std::int64_t bytes, int thread)
      : shift_(64 - std::countr_zero(static_cast<std::uint64_t>(bytes / 64))), count_(std::uint64_t(thread) << 40) {}

  /// A hash of a count, so that no address waits for the one before.
  std::uint64_t next() {
    const std::uint64_t mixed = count_ += 0x9E3779B97F4A7C15;
    return (next_in_cycle(mixed ^ mixed >> 32) >> shift_) * words_per_line;
  }

 private:
  int shift_;
  std::uint64_t count_;
};

/// An item is a byte that is read, or written back.
void bandwidth(benchmark::State& state) {
  const std::int64_t share = memory_bytes / std::int64_t{sizeof(double)} / state.threads();
  double* words = memory<double>() + share * state.thread_index();
  while (state.KeepRunning()) {
    for (std::int64_t n = 0; n < share; ++n) words[n] += 1.0;
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * share * 2 * std::int64_t{sizeof(double)});
}

/// An item is a load that needs the one before it.
void latency(benchmark::State& state, std::int64_t bytes) {
  auto* words = memory<std::uint64_t>();
  const std::uint64_t lines = bytes / 64;
  for (std::uint64_t line = 0; line < lines; ++line) {
    words[line * words_per_line] = next_in_cycle(line) % lines * words_per_line;
  }
  std::uint64_t at = 0;
  while (state.KeepRunning()) {
    for (std::int64_t n = 0; n < accesses; ++n) at = words[at];
    benchmark::DoNotOptimize(at);
  }
  state.SetItemsProcessed(state.iterations() * accesses);
}

/// Calls touch(word) on random lines, each of which is fetched well before its turn.
template <class Touch>
void touch_random_lines(benchmark::State& state, std::int64_t bytes, const Touch& touch) {
  auto* words = memory<double>();
  RandomLines lines(bytes, state.thread_index());
  std::array<std::uint64_t, 64> due{};
  while (state.KeepRunning()) {
    for (std::size_t n = 0; n < accesses; ++n) {
      std::uint64_t& line = due[n % due.size()];
      touch(words[line]);
      line = lines.next();
      __builtin_prefetch(words + line);
    }
  }
  state.SetItemsProcessed(state.iterations() * accesses);
}

void random_reads(benchmark::State& state, std::int64_t bytes) {
  touch_random_lines(state, bytes,
                     [](const double& word) { benchmark::DoNotOptimize(std::bit_cast<std::uint64_t>(word) + 1); });
}

void atomic_adds(benchmark::State& state, std::int64_t bytes) {
  touch_random_lines(state, bytes,
                     [](double& word) { std::atomic_ref(word).fetch_add(1.0, std::memory_order_relaxed); });
}

/// An item is cells[index] += amount, at a random index that is read from a list, as is the amount.
void read_add_write(benchmark::State& state, std::int64_t bytes) {
  core::Buffer<double> cells(bytes / std::int64_t{sizeof(double)});
  std::vector<std::uint16_t> indices(cells.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::shuffle(indices.begin(), indices.end(), std::mt19937());
  std::array<double, 8> amounts{};
  amounts.fill(1.0);
  benchmark::DoNotOptimize(amounts.data());
  double* const first = cells.data();
  while (state.KeepRunning()) {
    for (std::size_t n = 0; n < indices.size(); n += amounts.size()) {
      for (std::size_t k = 0; k < amounts.size(); ++k) first[indices[n + k]] += amounts[k];
    }
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * cells.size());
}

using Sized = void (*)(benchmark::State&, std::int64_t);

benchmark::internal::Benchmark* add_sized(const char* what, Sized body, std::int64_t kib) {
  const std::string size = kib < 1024 ? fmt::format("{}KiB", kib) : fmt::format("{}MiB", kib / 1024);
  return add(fmt::format("limit/{}/{}", what, size), [=](benchmark::State& state) { body(state, kib * 1024); });
}

void on_one_thread_and_all(benchmark::internal::Benchmark* limit) {
  limit->Threads(1);
  if (offer().threads > 1) limit->Threads(static_cast<int>(offer().threads));
}

}  // namespace

void add_memory_limits() {
  constexpr std::int64_t memory_kib = memory_bytes / 1024;
  on_one_thread_and_all(add("limit/bandwidth", bandwidth));
  for (const std::int64_t kib : {16, 256, 4096}) {
    add_sized("latency", latency, kib);
    add_sized("random_read", random_reads, kib);
  }
  add_sized("latency", latency, memory_kib);
  on_one_thread_and_all(add_sized("random_read", random_reads, memory_kib));
  for (const std::int64_t kib : {std::int64_t{16}, memory_kib})
    on_one_thread_and_all(add_sized("atomic_add", atomic_adds, kib));
  for (const std::int64_t kib : {16, 128, 512}) add_sized("read_add_write", read_add_write, kib);
}

}  // namespace neutral::bench
