// The lookup "two-level": a search of every 32nd point, which stays in cache, then a scan of the points between.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "neutral/plugin.h"

namespace {

class TwoLevel : public neutral::Lookup {
 public:
  explicit TwoLevel(neutral::Grids grids) : fine_(std::move(grids)) {
    for (const std::span<const double> points : fine_) {
      std::vector<double>& coarse = coarse_.emplace_back();
      for (std::size_t i = 0; i < points.size(); i += stride) coarse.push_back(points[i]);
    }
  }

  void find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
            std::span<std::int32_t> interval) const override {
    for (std::size_t n = 0; n < grid.size(); ++n) {
      const std::vector<double>& coarse = coarse_[grid[n]];
      const std::span<const double> fine = fine_[grid[n]];
      std::size_t i = (std::upper_bound(coarse.begin(), coarse.end(), energy_ev[n]) - coarse.begin() - 1) * stride;
      while (i + 1 < fine.size() && fine[i + 1] <= energy_ev[n]) ++i;
      interval[n] = static_cast<std::int32_t>(i);
    }
  }

 private:
  static constexpr std::size_t stride = 32;
  neutral::Grids fine_;
  std::vector<std::vector<double>> coarse_;
};

}  // namespace

extern "C" void neutral_register(neutral::Plugins& plugins) {
  plugins.lookups["two-level"] = [](const neutral::Grids& grids) { return std::make_unique<TwoLevel>(grids); };
}
