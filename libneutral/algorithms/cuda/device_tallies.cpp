#include "algorithms/cuda/device_tallies.h"

#include <algorithm>

namespace neutral::core::gpu {

DeviceTallies::DeviceTallies(Device& device, std::int64_t cells, const TallyShape& shape, const Sizes& sizes,
                             std::int64_t busiest_cell)
    : device_(device),
      step_(device, shape.copies * shape.scores * cells),
      run_(device, step_.size()),
      last_(device, cells * shape.scores * (shape.has_errors() ? 2 : 1)),
      scratch_(device, sizes.scratch_replicas * sizes.scratch_pitch),
      arrays_{shape, cells, step_.data(), run_.data(), last_.data(), false},
      view_{.step = step_.data(),
            .cells = cells,
            .scores = shape.scores,
            .by_batch = shape.has_errors(),
            .first_batch = static_cast<std::int32_t>(shape.first_batch),
            .scratch = scratch_.data(),
            .scratch_first =
                std::clamp<std::int64_t>(busiest_cell - sizes.scratch_cells / 2, 0, cells - sizes.scratch_cells),
            .scratch_cells = sizes.scratch_cells,
            .scratch_pitch = sizes.scratch_pitch,
            .replicas = static_cast<std::uint32_t>(sizes.scratch_replicas)} {
  for (const auto* array : {&step_, &run_, &last_}) array->clear();
}

TallyView DeviceTallies::begin_step() {
  if (arrays_.step_kept) {
    device_.for_each(arrays_.shape.scores * arrays_.cells, CloseStep{{}, arrays_});
  } else if (!step_clear_) {
    step_.clear();
  }
  arrays_.step_kept = false;
  step_clear_ = false;
  scratch_.clear();
  return view_;
}

void DeviceTallies::end_step() {
  const std::int64_t arrays = arrays_.shape.copies * arrays_.shape.scores;
  device_.for_each(arrays * view_.scratch_cells, MergeScratch{{}, view_, arrays});
}

void DeviceTallies::take_copy(std::int64_t copy, double* to) const {
  const std::int64_t count = arrays_.shape.scores * arrays_.cells;
  device_.copy(to, step_.data() + copy * count, count * sizeof(double));
  device_.clear(step_.data() + copy * count, count * sizeof(double));
}

void DeviceTallies::add_copy(std::int64_t copy, const double* from, DeviceArray<double>& staging) const {
  const std::int64_t count = arrays_.shape.scores * arrays_.cells;
  staging.upload({from, static_cast<std::size_t>(count)});
  double* const step = step_.data() + copy * count;
  device_.for_each(count, AddArrays{{}, step, staging.data(), count, step});
}

void DeviceTallies::read_run(std::int64_t copy, int score, double* to, DeviceArray<double>& staging) const {
  const std::int64_t cells = arrays_.cells;
  const std::int64_t first = (copy * arrays_.shape.scores + score) * cells;
  staging.reserve(cells);
  if (arrays_.step_kept) {
    device_.for_each(cells, AddArrays{{}, run_.data() + first, step_.data() + first, cells, staging.data()});
  }
  device_.copy(to, arrays_.step_kept ? staging.data() : run_.data() + first, cells * sizeof(double));
}

void DeviceTallies::restore(const StoredTallies& stored) {
  run_.upload(stored.run.span());
  last_.upload(stored.last.span());
  discard_step();
}

}  // namespace neutral::core::gpu
