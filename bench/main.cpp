#include <utility>

#include "simd/dispatch.h"
#include "suites.h"

namespace neutral::bench {

benchmark::internal::Benchmark* add(const std::string& name, std::function<void(benchmark::State&)> body) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
  return benchmark::RegisterBenchmark(name.c_str(), std::move(body))->UseRealTime();
}

}  // namespace neutral::bench

int main(int argc, char** argv) {
  using namespace neutral;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const Simd simd : core::usable_simd()) {
    core::dispatch(simd, [](auto target) { bench::add_arithmetic<target>(); });
    bench::add_lookups(simd);
    bench::add_cell_walks(simd);
    bench::add_small_job(simd);
  }
  bench::add_memory_limits();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
