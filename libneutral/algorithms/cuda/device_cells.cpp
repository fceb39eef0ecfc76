#include "algorithms/cuda/device_cells.h"

#include <algorithm>
#include <bit>

namespace neutral::core::gpu {

DeviceCells::DeviceCells(Device& device, const Axes& axes, const Scoring& scoring, const Tables& tables,
                         const Cells& cells, bool surveyed)
    : device_(device),
      density_(device, cells.density.size()),
      material_(device, cells.material.size()),
      cells_{axes.mesh().shape(), density_.data(), material_.data(), cells.void_material},
      fixed_(device),
      grid_(axes.view(fixed_)),
      findings_(device, 1),
      planes_(device),
      box_ends_(device) {
  const auto count = static_cast<std::size_t>(cells.density.size());
  density_.upload({cells.density.data(), count});
  material_.upload({cells.material.data(), count});
  grid_.density = density_.data();
  if (tables.count() > 1) grid_.material = material_.data();
  if (!surveyed) return;

  terrain_.emplace(axes, scoring);
  std::vector<double> greatest_totals(tables.count());
  for (std::int32_t table = 0; table < tables.count(); ++table) greatest_totals[table] = tables.greatest_total(table);
  greatest_totals_ = fixed_(greatest_totals);
  planes_.reserve(cells_.shape[0] + cells_.shape[1] + cells_.shape[2]);
  box_ends_.reserve(2 * planes_.size());
  survey();
}

void DeviceCells::set_density(CellArray<const double> density) {
  findings_.clear();
  device_.for_each(density_.size(), CheckDensities{{}, density, cells_.shape, findings_.data()});
  if (const Findings found = findings_.read(); found.bad_cells > 0) {
    const Index3 cell = cell_at(cells_.shape, density_.size() - static_cast<std::int64_t>(found.first_bad_from_end));
    double value = 0.0;
    device_.copy(&value, &density(cell[0], cell[1], cell[2]), sizeof value);
    refuse_density("set_density", cell, value, static_cast<std::int64_t>(found.bad_cells), previous_field_kept);
  }
  device_.for_each(density_.size(), CopyDensities{{}, density, cells_});
  if (terrain_) survey();
  device_.wait();
}

/// The host makes boxes from what changes across each plane, so a few numbers for each plane cross the bus.
void DeviceCells::survey() {
  findings_.clear();
  planes_.clear();
  device_.for_each(density_.size(), Survey{{},
                                           cells_,
                                           greatest_totals_,
                                           grid_.material == nullptr,
                                           grid_.opaque_attenuation,
                                           planes_.data(),
                                           findings_.data()});
  const Findings found = findings_.read();
  std::vector<std::uint32_t> numbers(planes_.size());
  planes_.download(numbers);
  std::vector<Change> planes(numbers.size());
  std::ranges::transform(numbers, planes.begin(), [](std::uint32_t number) { return static_cast<Change>(number); });
  terrain_->adopt(planes, std::bit_cast<double>(found.greatest_density),
                  std::bit_cast<double>(found.greatest_attenuation));

  terrain_view_ = terrain_->view();
  double* to = box_ends_.data();
  for (int axis = 0; axis < 3; to += 2 * cells_.shape[axis++]) {
    if (terrain_view_.box_ends[axis] == nullptr) continue;
    device_.copy(to, terrain_view_.box_ends[axis], 2 * cells_.shape[axis] * sizeof(double));
    terrain_view_.box_ends[axis] = to;
  }
}

}  // namespace neutral::core::gpu
