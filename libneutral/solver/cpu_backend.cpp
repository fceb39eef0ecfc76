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
      terrain_ = std::make_unique<Terrain>(setup.axes, setup.scoring);
      transport_ =
          make_tiled_transport(setup.options, tallies_.tiling(), setup.tallies.scores, terrain_->view(), setup.team);
    } else {
      transport_ = make_wave_transport(setup.options);
    }
    survey();
  }

  void set_density(CellArray<const double> density) override {
    require_densities("set_density", density, setup_.axes.mesh(), setup_.team, previous_field_kept);
    copy_densities(density, setup_.axes.mesh(), setup_.team, cells_);
    survey();
  }

  StepOutcome advance(const StepSources& sources, std::int64_t step_number, double dt,
                      const Monitor& monitor) override {
    Census spare = std::exchange(earlier_census_, {});
    tallies_.begin_step();
    Model model = setup_.model(sources, step_number, dt);
    model.grid.density = cells_.density.data();
    if (setup_.materials.count() > 1) model.grid.material = cells_.material.data();
    const Parcels parcels(census_, setup_.births(sources));
    Team::Watch watch(setup_.team, monitor, parcels.total());
    Step step{model,
              setup_.materials.lookup(),
              setup_.team,
              watch,
              parcels,
              tallies_,
              std::move(spare),
              {},
              std::vector<Sums>(setup_.options.batches),
              std::vector<double>(setup_.options.batches * setup_.scoring.bins())};
    scout(setup_.options, step);
    transport_->run(step);
    control_population(setup_.options, setup_.team, step.census, step.batches);

    earlier_census_ = std::exchange(census_, std::move(step.census));
    tallies_.keep_step();
    return {std::move(step.batches), std::move(step.zones), population(census_)};
  }

  void undo_step() override {
    census_ = std::exchange(earlier_census_, {});
    tallies_.discard_step();
  }

  void add_energy_deposition(CellArray<double> heat, double scale, Per per) const override {
    tallies_.read(0, Period::last_step, false, [&](const TallyRow& row) {
      const auto [i, j, k] = row.first;
      const double* density = &cells_.density[tallies_.tiling().index_of(row.first)];
      const double area = setup_.axes.width(1, j) * setup_.axes.width(2, k);
      for (std::int64_t n = 0; n < row.count; ++n) {
        heat(i + n, j, k) += scale * deposit_per(per, row.mean[n], setup_.axes.width(0, i + n) * area, density[n]);
      }
    });
  }

  void read_tally(int score, Period period, double* mean, double* std_err) const override {
    tallies_.read(score, period, std_err != nullptr, [&](const TallyRow& row) {
      const std::int64_t at = tallies_.tiling().index_of(row.first);
      std::copy_n(row.mean, row.count, mean + at);
      if (std_err != nullptr) std::copy_n(row.std_err, row.count, std_err + at);
    });
  }

  [[nodiscard]] std::vector<Particle> census() const override {
    std::vector<Particle> particles;
    particles.reserve(population(census_));
    for (const auto& block : census_) std::ranges::transform(block, std::back_inserter(particles), to_particle);
    return particles;
  }

 private:
  void survey() {
    if (terrain_) terrain_->survey(cells_, setup_.materials.tables(), setup_.team);
  }

  Setup& setup_;
  Cells cells_;
  MeshTallies tallies_;
  std::unique_ptr<Terrain> terrain_;
  std::unique_ptr<Transport> transport_;
  Census census_;
  Census earlier_census_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(Setup& setup, Cells cells) {
  return std::make_unique<CpuBackend>(setup, std::move(cells));
}

double cpu_backend_bytes(const Problem& problem, const Options& settled, Timing timing) {
  const TallyShape shape = TallyShape::of(problem.tallies, settled);
  const Tiling tiling = cache_tiling(problem.mesh, shape.scores);
  const double cells = static_cast<double>(tiling.cells()) * (10.0 + 8.0 * static_cast<double>(shape.arrays()));
  // The census as a step found it, for undo, and as it leaves it.
  const auto held = static_cast<double>(std::max(settled.particles, settled.census_particles.value_or(0)));
  const double census = timing == Timing::steady ? 0.0 : sizeof(Banked) * (held + most_in_census(problem, settled));
  const std::int64_t working = settled.tracker == "tiled" ? arena_bytes(tiling, settled)
                                                          : std::min(wave_capacity(settled), settled.particles) * 8 *
                                                                (field::in_use(shape.scores) + 2);
  return cells + census + static_cast<double>(working) + 3e6 * static_cast<double>(settled.threads.value_or(1));
}

}  // namespace neutral::core
