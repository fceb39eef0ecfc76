#include <algorithm>
#include <optional>

#include "algorithms/tiled/tiled.h"
#include "algorithms/waves.h"
#include "bank/population.h"
#include "mesh/terrain.h"
#include "solver/backend.h"

namespace neutral::core {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(Setup& setup, Cells cells)
      : setup_(setup),
        cells_(std::move(cells)),
        tallies_(cache_tiling(setup.axes.mesh(), setup.tallies.scores), setup.tallies, setup.team) {
    if (setup.options.tracker == "tiled") {
      terrain_ = std::make_unique<Terrain>(setup.axes, setup.scoring, setup.materials.tables());
      transport_ =
          make_tiled_transport(setup.options, tallies_.tiling(), setup.tallies.scores, terrain_->view(), setup.team);
    } else {
      transport_ = make_wave_transport(setup.options);
    }
    survey();
  }

  Change prepare(const Refill& refill, double* signature) override {
    return std::visit([&](const auto& given) { return prepare_refill(given, signature); }, refill);
  }

  [[nodiscard]] Greatest greatest() const override { return terrain_ ? terrain_->greatest() : unbounded; }

  void begin_step(const Model& model, const StepSources& /*sources*/, const Greatest& greatest) override {
    spare_ = std::exchange(other_census_, {});
    tallies_.begin_step();
    model_ = model;
    scouted_ = false;
    cells_.view.fill(model_.grid, setup_.materials.count());
    if (terrain_) terrain_->bound(greatest);
    outcome_ = {std::vector<Sums>(setup_.options.batches),
                std::vector<double>(setup_.options.batches * setup_.scoring.bins())};
  }

  void track(const Work& work, const Monitor& monitor, std::vector<Migrant>& emigrants) override {
    Parcels parcels(setup_.options.batches, census_, work);
    Team::Watch watch(setup_.team, monitor, parcels.total());
    if (parcels.empty()) return;
    Step step{model_,        setup_.materials.lookup(), setup_.team,    watch,    std::move(parcels), tallies_, spare_,
              other_census_, outcome_.batches,          outcome_.zones, emigrants};
    if (!std::exchange(scouted_, true)) scout(setup_.options, step);
    transport_->run(step);
  }

  StepOutcome end_tracking() override {
    spare_.clear();
    std::ranges::stable_sort(other_census_, {}, [](const auto& block) { return block.front().batch; });
    outcome_.alive = population(other_census_);
    return std::move(outcome_);
  }

  void take_copy(std::int64_t copy, double* to) override { tallies_.take_copy(copy, to); }
  void add_copy(std::int64_t copy, const double* from) override { tallies_.add_copy(copy, from); }

  StepOutcome control(std::span<const double> targets) override {
    auto changes = control_population(setup_.options.rng.value_or(Rng{}), setup_.team, other_census_, targets);
    return {std::move(changes), {}, population(other_census_)};
  }

  void keep_step() noexcept override {
    std::swap(census_, other_census_);
    tallies_.keep_step();
  }

  void undo_step() noexcept override {
    std::swap(census_, other_census_);
    tallies_.discard_step();
  }

  [[nodiscard]] Change prepare(const Deposition& deposition, const double* deposits) const override {
    const auto add_row = [this, deposition](const TallyRow& row) {
      const auto& [heat, scale, per, part, score] = deposition;
      const auto [i, j, k] = row.first;
      const std::int64_t index = cells_.view.index_of(row.first);
      const double area = setup_.axes.width(1, j) * setup_.axes.width(2, k);
      for (std::int64_t n = 0; n < row.count; ++n) {
        const double density = per == Per::mass ? cells_.view.density_of(index + n, part) : 0.0;
        heat(i + n, j, k) += scale * deposit_per(per, row.mean[n], setup_.axes.width(0, i + n) * area, density);
      }
    };
    if (deposits == nullptr) return [=, this] { tallies_.read(deposition.score, Period::last_step, false, add_row); };
    return [=, this] {
      for_each_row(setup_.team, {{}, cells_.view.shape}, [&](const Index3& first, std::int64_t count) {
        add_row({first, count, deposits + cells_.view.index_of(first), nullptr});
      });
    };
  }

  void read_tally(int score, Period period, double* mean, double* std_err) const override {
    tallies_.read(score, period, std_err != nullptr, [&](const TallyRow& row) {
      const std::int64_t at = tallies_.tiling().index_of(row.first);
      std::copy_n(row.mean, row.count, mean + at);
      if (std_err != nullptr) std::copy_n(row.std_err, row.count, std_err + at);
    });
  }

  [[nodiscard]] Buffer<double> fetch(const std::string& key, CellArray<const double> /*array*/) const override {
    throw InputError(key, "a solver on the CPU has no device.");
  }

  void read_cells(const std::function<void(const CellsView&)>& visit) const override { visit(cells_.view); }
  void read_run(std::int64_t copy, int score, double* to) const override { tallies_.read_run(copy, score, to); }
  [[nodiscard]] std::int64_t census_size() const override { return population(census_); }
  void read_census(const std::function<void(std::span<const Banked>)>& visit) const override {
    for (const auto& block : census_) visit(block);
  }

  Change prepare(Stored& stored) override {
    return [&] {
      cells_ = std::move(stored.cells);
      census_ = std::move(stored.census);
      tallies_.restore(stored.tallies);
      survey();
    };
  }

 private:
  template <class Given>
  Change prepare_refill(const Given& given, double* signature) {
    const CellsView cells = cells_.view;
    const BadCells bad =
        find_bad_cells(setup_.team, cells.shape, [=](const Index3& cell) { return given.allows(cells, cell); });
    if (bad.count > 0) refuse(given, bad);
    if (signature != nullptr) *signature = signature_of(given, cells, setup_.team);
    return [=, this] {
      for_each_cell(setup_.team, cells.shape, [=](const Index3& cell) { given.apply(cells, cell); });
      survey();
    };
  }

  void survey() {
    if (terrain_) terrain_->survey(cells_.view, setup_.team);
  }

  Setup& setup_;
  Cells cells_;
  MeshTallies tallies_;
  std::unique_ptr<Terrain> terrain_;
  std::unique_ptr<Transport> transport_;
  Census census_;
  Census other_census_;  ///< the one that a step is making, and after it the one before

  // These serve one step.
  Model model_;
  bool scouted_ = false;
  Census spare_;
  StepOutcome outcome_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(Setup& setup, Cells cells) {
  return std::make_unique<CpuBackend>(setup, std::move(cells));
}

double cpu_backend_bytes(const Problem& own, const Options& settled, Timing timing) {
  const TallyShape shape = TallyShape::of(own, settled);
  const Tiling tiling = cache_tiling(own.mesh, shape.scores);
  const double cells =
      cells_bytes(own) + 8.0 * static_cast<double>(tiling.cells()) * static_cast<double>(shape.arrays());
  // The census as a step found it, for undo, and as it leaves it.
  const auto held = static_cast<double>(held_by_rank(settled));
  const double census = timing == Timing::steady ? 0.0 : sizeof(Banked) * (held + most_in_census(own, settled));
  const std::int64_t working = settled.tracker == "tiled" ? arena_bytes(tiling, settled)
                                                          : std::min(wave_capacity(settled), settled.particles) * 8 *
                                                                (field::in_use(shape.scores) + 2);
  return cells + census + static_cast<double>(working) + 3e6 * static_cast<double>(settled.threads.value_or(1));
}

}  // namespace neutral::core
