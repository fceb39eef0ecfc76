#include <algorithm>

#include "algorithms/cuda/device_cells.h"
#include "algorithms/cuda/device_census.h"
#include "algorithms/cuda/device_tallies.h"
#include "algorithms/cuda/trackers.h"
#include "algorithms/stuck.h"
#include "parallel/ranks.h"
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
        work_(*device_),
        cells_(*device_, setup.axes, setup.team, setup.scoring, setup.materials, cells,
               setup.options.tracker == "tiled"),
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

  Change prepare(const Refill& refill, double* signature) override { return cells_.prepare(refill, signature); }
  [[nodiscard]] Greatest greatest() const override { return cells_.greatest(); }

  void begin_step(const Model& model, const StepSources& sources, const Greatest& greatest) override {
    step_.model = model;
    step_.model.grid = cells_.grid();
    step_.model.tables = tables_;
    step_.model.nuclei = nuclei_;
    sources_.rewind();
    step_.model.emission = sources.view(sources_);
    step_.model.scoring = scoring_;
    step_.finder = finder_;
    step_.tally = tallies_.begin_step();
    step_.sums = sums_.begin();
    step_.nursery = {.queue = offspring_.data(), .capacity = offspring_.size()};
    cells_.bound(greatest);
    census_.begin_step();
  }

  void track(const Work& work, const Monitor& monitor, std::vector<Migrant>& emigrants) override {
    std::vector<PlacedBirths> births;
    std::int64_t total = 0;
    for (const Births& run : work.births) {
      if (run.count > 0) births.push_back({run, total});
      total += run.count;
    }
    work_.rewind();
    StartWave start{{},
                    {},
                    0,
                    census_.data(),
                    work.census,
                    false,
                    work_(work.migrants),
                    std::ssize(work.migrants),
                    work_(births),
                    std::ssize(births)};
    total += start.stored_count + start.migrant_count;

    Team::Watch watch(setup_.team, monitor, total);
    std::int64_t reported = 0;
    const auto report = [&](std::int64_t finished) {
      if (finished > reported) watch.finished(finished - std::exchange(reported, finished));
      setup_.team.check_in();
    };
    const std::int64_t collected = census_.collected();
    for (std::int64_t waves = (total + sizes_.wave - 1) / sizes_.wave; waves > 0; --waves) {
      const std::int64_t size = (total - start.first + waves - 1) / waves;
      wave_.begin(step_, size, 0, [&](std::int64_t finished) { report(start.first + finished); });
      std::int64_t waiting = run_wave(start, emigrants);
      for (std::int64_t started = 0; waiting > 0;) {
        require_bounded(size, started + waiting, waiting);
        if (waiting > offspring_.size()) {  // some were lost
          offspring_.reserve(2 * waiting);
          throw StartAgain();
        }
        const std::int64_t count = std::min(waiting, sizes_.wave);
        wave_.begin(step_, count, waiting - count, [&](std::int64_t /*finished*/) { report(0); });
        waiting = run_wave({{}, {}, waiting - count, offspring_.data(), waiting, true}, emigrants);
        require_bounded_census(total, census_.collected() - collected);
        started += count;
      }
      start.first += size;
    }
  }

  StepOutcome end_tracking() override {
    tallies_.end_step();
    return {sums_.read(), sums_.read_zones(), census_.collected()};
  }

  void take_copy(std::int64_t copy, double* to) override { tallies_.take_copy(copy, to); }
  void add_copy(std::int64_t copy, const double* from) override { tallies_.add_copy(copy, from, staging_); }

  StepOutcome control(std::span<const double> targets) override {
    return {census_.control(sums_, targets), {}, census_.collected()};
  }

  void keep_step() noexcept override {
    census_.exchange();
    tallies_.keep_step();
  }

  void undo_step() noexcept override {
    census_.exchange();
    tallies_.discard_step();
  }

  [[nodiscard]] Change prepare(const Deposition& deposition, const double* deposits) const override {
    const std::int64_t cells = mesh_.cell_count();
    const CellArray<double> heat = deposition.heat;
    const bool on_host = heat.memory == Memory::host;
    if (!on_host) require_on_device(*device_, "add_energy_deposition", heat, mesh_.shape());
    // The staging holds the deposits that were given, and then what is to be added on the host.
    const std::int64_t given = deposits != nullptr ? cells : 0;
    staging_.reserve(given + (on_host ? cells : 0));
    staging_.upload({deposits, static_cast<std::size_t>(given)});
    const AddDeposition kernel{{},
                               tallies_.arrays(),
                               cells_.grid(),
                               cells_.view(),
                               on_host ? cell_array(staging_.data() + given, mesh_) : heat,
                               deposition.scale,
                               deposition.per,
                               deposition.part,
                               deposition.score,
                               deposits != nullptr ? staging_.data() : nullptr};
    if (!on_host) {
      return [=, this] {
        device_->for_each(cells, kernel);
        device_->wait();
      };
    }
    device_->clear(kernel.heat.data, cells * sizeof(double));
    device_->for_each(cells, kernel);
    const auto packed = std::make_shared<Buffer<double>>(cells);
    device_->copy(packed->data(), kernel.heat.data, cells * sizeof(double));
    return [=, this] {
      const auto added = cell_array(packed->data(), mesh_);
      for_each_cell(setup_.team, mesh_.shape(), [&](const Index3& cell) { at(heat, cell) += at(added, cell); });
    };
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

  [[nodiscard]] Buffer<double> fetch(const std::string& key, CellArray<const double> array) const override {
    require_on_device(*device_, key, array, mesh_.shape());
    Buffer<double> packed(mesh_.cell_count());
    staging_.reserve(packed.size());
    device_->for_each(packed.size(), PackCells{{}, array, mesh_.shape(), staging_.data()});
    staging_.download(packed.span());
    return packed;
  }

  void read_cells(const std::function<void(const CellsView&)>& visit) const override {
    Cells cells(mesh_, setup_.materials.numbering());
    cells_.download(cells);
    visit(cells.view);
  }
  void read_run(std::int64_t copy, int score, double* to) const override {
    tallies_.read_run(copy, score, to, staging_);
  }
  [[nodiscard]] std::int64_t census_size() const override { return census_.size(); }
  void read_census(const std::function<void(std::span<const Banked>)>& visit) const override {
    visit(census_.particles());
  }

  Change prepare(Stored& stored) override {
    const auto staged = std::make_shared<DeviceCensus::List>(census_.stage(stored.census));
    return [&, staged] {
      census_.adopt(std::move(*staged));
      cells_.upload(stored.cells);
      tallies_.restore(stored.tallies);
    };
  }

 private:
  /// Returns how many secondary particles wait afterwards.
  std::int64_t run_wave(StartWave start, std::vector<Migrant>& emigrants) {
    start.wave = wave_.view();
    device_->for_each(start.wave.size, start);
    tracker_->run(wave_);
    return static_cast<std::int64_t>(census_.collect(wave_, setup_.decomposed() ? &emigrants : nullptr).offspring);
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
  Mirror work_;
  DeviceCells cells_;
  DeviceTallies tallies_;
  DeviceSums sums_;
  DeviceCensus census_;
  DeviceArray<Banked> offspring_;  ///< a stack
  DeviceWave wave_;
  std::unique_ptr<DeviceTracker> tracker_;
  WaveView step_;                        ///< what all waves of the open step share
  mutable DeviceArray<double> staging_;  ///< an array of cells on its way to or from the host
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(Setup& setup, const Cells& cells, const Box& first_source) {
  return std::make_unique<CudaBackend>(setup, cells, first_source);
}

}  // namespace neutral::core
