// A right lookup and a wrong one, for a sweep to tell apart.

#include "neutral/plugin.h"

#include <algorithm>

namespace {

class Search : public neutral::Lookup {
 public:
  Search(neutral::Grids grids, double distortion) : grids_(std::move(grids)), distortion_(distortion) {}

  void find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
            std::span<std::int32_t> interval) const override {
    for (std::size_t n = 0; n < grid.size(); ++n) {
      const std::span<const double> points = grids_[grid[n]];
      const auto above = std::upper_bound(points.begin(), points.end(), energy_ev[n] * distortion_);
      interval[n] = static_cast<std::int32_t>(above - points.begin() - 1);
    }
  }

 private:
  neutral::Grids grids_;
  double distortion_;
};

}  // namespace

extern "C" void neutral_register(neutral::Plugins& plugins) {
  plugins.lookups["right"] = [](const neutral::Grids& grids) { return std::make_unique<Search>(grids, 1.0); };
  plugins.lookups["wrong"] = [](const neutral::Grids& grids) { return std::make_unique<Search>(grids, 0.8); };
}
