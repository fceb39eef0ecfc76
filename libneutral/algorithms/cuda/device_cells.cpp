#include "algorithms/cuda/device_cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace neutral::core::gpu {

void require_on_device(Device& device, const std::string& key, const void* first, const void* last) {
  if (device.holds(first) && device.holds(last)) return;
  throw InputError(key, fmt::format("the array is marked Memory::device, but its first or last cell is not in the "
                                    "memory of cuda:{}.",
                                    device.info().number));
}

DeviceCells::DeviceCells(Device& device, const Axes& axes, const Team& team, const Scoring& scoring,
                         const Materials& materials, const Cells& cells, bool surveyed)
    : device_(device),
      team_(team),
      density_(device, cells.density.size()),
      material_(device, cells.material.size()),
      shares_(device, cells.shares.size()),
      fixed_(device),
      staged_(device),
      cells_(cells.view),
      grid_(axes.view(fixed_)),
      findings_(device, 1),
      planes_(device),
      cube_sides_(device),
      box_ends_(device) {
  const Tables& tables = materials.tables();
  cells_.density = density_.data();
  cells_.material = material_.data();
  cells_.shares = shares_.data();
  cells_.listed = fixed_(materials.numbering().listed);
  cells_.mixing = fixed_(materials.numbering().mixing);
  cells_.fill(grid_, tables.count());
  upload(cells);
  if (!surveyed) return;

  cubes_ = terrain_.emplace(axes, scoring, tables).survey_of(cells_, fixed_);
  cube_sides_.reserve(cell_count(cubes_of(cells_.shape, 2)));
  cubes_.sides = cube_sides_.data();
  planes_.reserve(cells_.shape[0] + cells_.shape[1] + cells_.shape[2]);
  host_planes_.resize(planes_.size());
  box_ends_.reserve(2 * planes_.size());
  survey();
}

void DeviceCells::upload(const Cells& cells) {
  density_.upload(cells.density.span());
  material_.upload(cells.material.span());
  shares_.upload(cells.shares.span());
  if (terrain_) survey();
}

void DeviceCells::download(Cells& cells) const {
  density_.download(cells.density.span());
  material_.download(cells.material.span());
  shares_.download(cells.shares.span());
}

std::function<void()> DeviceCells::prepare(const Refill& refill, double* signature) {
  return std::visit([&](const auto& given) { return this->prepare_refill(given, signature); }, refill);
}

template <class Given>
std::function<void()> DeviceCells::prepare_refill(Given given, double* signature) {
  const Index3& shape = cells_.shape;
  const Index3 packed_stride{1, shape[0], shape[0] * shape[1]};
  staged_.rewind();
  given.for_each_array([&]<class T>(CellArray<const T>& array) {
    if (array.memory == Memory::device) return require_on_device(device_, Given::call, array, shape);
    Buffer<T> packed;
    if (array.stride != packed_stride) {
      packed = Buffer<T>(density_.size());
      for_each_cell(team_, shape, [&](const Index3& cell) { packed[cells_.index_of(cell)] = at(array, cell); });
      array.data = packed.data();
    }
    array = {staged_(std::span(array.data, density_.size())), packed_stride, Memory::device};
  });
  findings_.clear();
  device_.for_each(density_.size(), CheckCells<Given>{{}, given, cells_, signature != nullptr, findings_.data()});
  const Findings found = findings_.read();
  if (signature != nullptr) *signature = found.signature;
  if (found.bad_cells > 0) {
    const BadCells bad{static_cast<std::int64_t>(found.bad_cells),
                       cell_at(shape, density_.size() - static_cast<std::int64_t>(found.first_bad_from_end))};
    std::vector<std::shared_ptr<void>> values;  // of that cell, on the host
    given.for_each_array([&]<class T>(CellArray<const T>& array) {
      device_.copy(values.emplace_back(std::make_shared<T>()).get(), &at(array, bad.first), sizeof(T));
      array = {static_cast<const T*>(values.back().get()), {}};
    });
    refuse(given, bad);
  }
  return [=, this] {
    device_.for_each(density_.size(), FillCells<Given>{{}, given, cells_});
    if (terrain_) survey();
    device_.wait();
  };
}

void DeviceCells::bound(const Greatest& greatest) {
  terrain_view_.greatest_density = greatest[0];
  terrain_view_.greatest_attenuation = greatest[1];
}

/// The host makes boxes from what changes across each plane, so a few numbers for each plane cross the bus.
void DeviceCells::survey() {
  findings_.clear();
  planes_.clear();
  device_.for_each(density_.size(), Survey{{}, cubes_.fillings, planes_.data(), findings_.data()});
  const Findings found = findings_.read();
  planes_.download(host_planes_);
  terrain_->adopt(host_planes_,
                  {std::bit_cast<double>(found.greatest_density), std::bit_cast<double>(found.greatest_attenuation)});

  terrain_view_ = terrain_->view();
  double* to = box_ends_.data();
  for (int axis = 0; axis < 3; to += 2 * cells_.shape[axis++]) {
    if (terrain_view_.box_ends[axis] == nullptr) continue;
    device_.copy(to, terrain_view_.box_ends[axis], 2 * cells_.shape[axis] * sizeof(double));
    terrain_view_.box_ends[axis] = to;
  }
  cubes_.ends_cube = terrain_->ends_cube();
  if (cubes_.ends_cube == 0) return;
  terrain_view_.cube_sides = cubes_.sides;
  cubes_.for_each_pass([&](std::int64_t side, bool joins, const Index3& cubes) {
    device_.for_each(cell_count(cubes), SurveyCubes{{}, cubes_, side, joins, cubes});
  });
}

}  // namespace neutral::core::gpu
