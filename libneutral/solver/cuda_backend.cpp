#include <fmt/core.h>

#include <algorithm>

#include "algorithms/cuda/device_cells.h"
#include "algorithms/cuda/device_census.h"
#include "algorithms/cuda/device_tallies.h"
#include "algorithms/cuda/trackers.h"
#include "algorithms/stuck.h"
#include "solver/backend.h"
#include "solver/devices.h"

namespace neutral::core {
namespace {

using namespace gpu;

/// The cell at the middle of the first source.
std::int64_t source_cell(const Mesh& mesh, const Box& source) {
  std::int64_t index = 0;
  for (int axis = mesh.dimensions() - 1; axis >= 0; --axis) {
    const auto& edges = mesh.edges(axis);
    const double middle = 0.5 * (source.lower[axis] + source.upper[axis]);
    index =
        index * mesh.shape()[axis] + (std::upper_bound(edges.begin() + 1, edges.end() - 1, middle) - edges.begin() - 1);
  }
  return index;
}

Finder make_finder(const Lookup& lookup, Mirror& mirror) {
  if (const auto* hash = dynamic_cast<const HashLookup*>(&lookup)) return {Finder::Kind::hash, hash->view(mirror), {}};
  if (const auto* all = dynamic_cast<const UnionisedLookup*>(&lookup))
    return {Finder::Kind::unionised, {}, all->view(mirror)};
  return {Finder::Kind::binary, {}, {}};
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(Setup& setup, const Cells& cells, const Box& first_source)
      : setup_(setup),
        mesh_(setup.axes.mesh()),
        device_(open_device(cuda_number(setup.options.device).value_or(0), setup.options.stream)),
        sizes_(device_->info(), mesh_, setup.tallies, setup.options),
        materials_(*device_),
        tables_(setup.materials.tables().view(materials_)),
        nuclei_(setup.materials.nuclei(materials_)),
        scoring_(setup.scoring.view(materials_)),
        finder_(make_finder(setup.materials.lookup(), materials_)),
        sources_(*device_),
        cells_(*device_, setup.axes, setup.scoring, setup.materials.tables(), cells, setup.options.tracker == "tiled"),
        tallies_(*device_, mesh_.cell_count(), setup.tallies, sizes_, source_cell(mesh_, first_source)),
        sums_(*device_, sizes_, setup.options.batches, setup.scoring.bins()),
        census_(*device_, setup.options, sizes_.first_wave),
        offspring_(*device_, setup.materials.has_evaluated() ? sizes_.offspring() : 0),
        wave_(*device_, setup.options, setup.tallies.scores, sizes_.first_wave),
        tracker_(setup.options.tracker == "tiled"
                     ? make_tiled_tracker(*device_, mesh_, cells_.grid(), setup.tallies, sizes_, cells_.terrain())
                     : make_event_tracker(*device_, setup.options, sizes_)),
        staging_(*device_) {
    device_->wait();
  }

  void set_density(CellArray<const double> density) override {
    if (density.memory == Memory::device) {
      require_on_device("set_density", density);
      cells_.set_density(density);
      return;
    }
    const auto cells = static_cast<std::size_t>(mesh_.cell_count());
    if (density.stride == cell_array(density.data, mesh_).stride) {
      staging_.upload({density.data, cells});
    } else {
      Buffer<double> packed(mesh_.cell_count());
      for_each_cell(packed, [&](double& value, auto i, auto j, auto k) { value = density(i, j, k); });
      staging_.upload(packed.span());
    }
    cells_.set_density(cell_array(staging_.data(), mesh_));
  }

  StepOutcome advance(const StepSources& sources, std::int64_t step_number, double dt,
                      const Monitor& monitor) override {
    WaveView step;
    step.model = setup_.model(sources, step_number, dt);
    step.model.grid = cells_.grid();
    step.model.tables = tables_;
    step.model.nuclei = nuclei_;
    sources_.rewind();
    step.model.emission = sources.view(sources_);
    step.finder = finder_;
    step.model.scoring = scoring_;

    const Births births = setup_.births(sources);
    Team::Watch watch(setup_.team, monitor, census_.size() + births.particles);
    std::int64_t reported = 0;
    const auto report = [&](std::int64_t finished) {
      if (finished > reported) watch.finished(finished - std::exchange(reported, finished));
      setup_.team.check_in();
    };
    if (dt == infinity && census_.size() == 0 && !setup_.options.max_events) scout(step, births);
    while (!try_step(step, births, report)) {
    }
    tallies_.end_step();
    std::vector<Sums> batches = sums_.read();
    std::vector<double> zones = sums_.read_zones();
    census_.control(sums_, batches);

    census_.exchange();
    tallies_.keep_step();
    return {std::move(batches), std::move(zones), census_.size()};
  }

  void undo_step() override {
    census_.exchange();
    tallies_.discard_step();
  }

  void add_energy_deposition(CellArray<double> heat, double scale, Per per) const override {
    const auto add_to_array = [&](CellArray<double> array) {
      device_->for_each(mesh_.cell_count(),
                        AddDeposition{{}, tallies_.arrays(), cells_.grid(), mesh_.shape(), array, scale, per});
    };
    if (heat.memory == Memory::device) {
      require_on_device("add_energy_deposition", heat);
      add_to_array(heat);
      device_->wait();
      return;
    }
    staging_.reserve(mesh_.cell_count());
    staging_.clear();
    add_to_array(cell_array(staging_.data(), mesh_));
    Buffer<double> packed(mesh_.cell_count());
    staging_.download(packed.span());
    for_each_cell(packed, [&](double value, auto i, auto j, auto k) { heat(i, j, k) += value; });
  }

  void read_tally(int score, Period period, double* mean, double* std_err) const override {
    const std::int64_t cells = mesh_.cell_count();
    staging_.reserve(cells);
    const auto read = [&](bool errors, double* to) {
      device_->for_each(cells, ReadTally{{}, tallies_.arrays(), score, period, errors, staging_.data()});
      staging_.download({to, static_cast<std::size_t>(cells)});
    };
    read(false, mean);
    if (std_err != nullptr) read(true, std_err);
  }

  [[nodiscard]] std::vector<Particle> census() const override { return census_.particles(); }

 private:
  /// Tries the step with one particle a batch, and throws if one is stuck. The next try starts afresh.
  void scout(WaveView step, Births births) {
    births.particles = std::min(births.particles, births.batches);
    step.model.max_events = static_cast<double>(typical_events);
    try_step(step, births, [this](std::int64_t /*finished*/) { setup_.team.check_in(); });
  }

  /// If more secondary particles are made than there is room for, it makes room and returns false. Begun again, the
  /// step follows the same histories.
  bool try_step(WaveView step, const Births& births, const std::function<void(std::int64_t)>& report) {
    step.tally = tallies_.begin_step();
    step.sums = sums_.begin();
    step.nursery = {.queue = offspring_.data(), .capacity = offspring_.size()};
    census_.begin_step();
    const std::int64_t total = census_.size() + births.particles;
    for (std::int64_t first = 0, waves = (total + sizes_.wave - 1) / sizes_.wave; waves > 0; --waves) {
      const std::int64_t size = (total - first + waves - 1) / waves;
      wave_.begin(step, size, 0, [&report, first](std::int64_t finished) { report(first + finished); });
      std::int64_t waiting = run_wave({{}, wave_.view(), first, census_.data(), census_.size(), false, births});
      for (std::int64_t started = 0; waiting > 0;) {
        require_bounded(size, started + waiting, waiting);
        if (waiting > offspring_.size()) {
          offspring_.reserve(2 * waiting);
          return false;
        }
        const std::int64_t count = std::min(waiting, sizes_.wave);
        wave_.begin(step, count, waiting - count, [&report](std::int64_t /*finished*/) { report(0); });
        waiting = run_wave({{}, wave_.view(), waiting - count, offspring_.data(), waiting, true, births});
        require_bounded_census(total, census_.collected());
        started += count;
      }
      first += size;
    }
    return true;
  }

  /// Returns how many secondary particles wait afterwards.
  std::int64_t run_wave(const StartWave& start) {
    device_->for_each(start.wave.size, start);
    tracker_->run(wave_);
    return static_cast<std::int64_t>(census_.collect(wave_).offspring);
  }

  /// A kernel that reads a wrong address loses the device for the whole process, so both ends are tried first.
  void require_on_device(const std::string& key, CellArray<const double> array) const {
    const auto [nx, ny, nz] = mesh_.shape();
    if (device_->holds(array.data) && device_->holds(&array(nx - 1, ny - 1, nz - 1))) return;
    throw InputError(key, fmt::format("the array is marked Memory::device, but its first or last cell is not in the "
                                      "memory of cuda:{}.",
                                      device_->info().number));
  }

  /// Calls visit(value, i, j, k) for each cell of an array in the order [z][y][x].
  template <class Visit>
  void for_each_cell(Buffer<double>& packed, const Visit& visit) const {
    const auto values = cell_array(packed.data(), mesh_);
    for_each_row(setup_.team, {{0, 0, 0}, mesh_.shape()}, [&](const Index3& first, std::int64_t count) {
      for (std::int64_t i = first[0]; i < first[0] + count; ++i)
        visit(values(i, first[1], first[2]), i, first[1], first[2]);
    });
  }

  Setup& setup_;
  const Mesh& mesh_;
  std::unique_ptr<Device> device_;
  Sizes sizes_;
  Mirror materials_;
  TablesView tables_;
  NucleiView nuclei_;
  ScoringView scoring_;
  Finder finder_;
  Mirror sources_;
  DeviceCells cells_;
  DeviceTallies tallies_;
  DeviceSums sums_;
  DeviceCensus census_;
  DeviceArray<Banked> offspring_;  ///< a stack
  DeviceWave wave_;
  std::unique_ptr<DeviceTracker> tracker_;
  mutable DeviceArray<double> staging_;  ///< an array of cells on its way to or from the host
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(Setup& setup, const Cells& cells, const Box& first_source) {
  return std::make_unique<CudaBackend>(setup, cells, first_source);
}

}  // namespace neutral::core
