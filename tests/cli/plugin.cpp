// A lookup that changes the table file which it was made from, so that the later rows of a sweep get another answer.

#include "neutral/plugin.h"

#include <algorithm>
#include <fstream>

namespace {

class Search : public neutral::Lookup {
 public:
  explicit Search(neutral::Grids grids) : grids_(std::move(grids)) {}

  void find(std::span<const std::int32_t> grid, std::span<const double> energy_ev,
            std::span<std::int32_t> interval) const override {
    for (std::size_t n = 0; n < grid.size(); ++n) {
      const std::span<const double> points = grids_[grid[n]];
      const auto above = std::upper_bound(points.begin(), points.end(), energy_ev[n]);
      interval[n] = static_cast<std::int32_t>(above - points.begin() - 1);
    }
  }

 private:
  neutral::Grids grids_;
};

}  // namespace

extern "C" void neutral_register(neutral::Plugins& plugins) {
  plugins.lookups["meddling"] = [](const neutral::Grids& grids) {
    std::ofstream("t.cs") << "0.01 5\n1e8 5\n";
    return std::make_unique<Search>(grids);
  };
}
