#pragma once

#include <array>
#include <optional>

#include "fields/grid.h"
#include "hydro/sweep.h"
#include "neutral/hydro.h"

namespace neutral::hydro {

/// Runs sweeps on an executor.
class Sweeper {
 public:
  Sweeper(const fields::Executor& executor, const fields::Grid& grid, const Problem& problem, const Fluid& fluid);

  [[nodiscard]] const std::array<AxisView, 3>& axes() const { return axes_; }

  struct Outcome {
    double rate = 0.0;                          ///< the most cells that a wave crosses in a second
    std::array<double, face_values> outflow{};  ///< in a second
    std::optional<Shape> unphysical{};          ///< a cell that could not be kept physical
  };

  /// The caller gives the axis, the step, the states and the source. Cells that come out unphysical are done again at
  /// first order, unless the step is unstable.
  Outcome run(Sweep sweep);

 private:
  Outcome attempt(const Sweep& sweep);
  Verdict on_cpu(const Sweep& sweep);
  void on_gpu(const Sweep& sweep);

  const fields::Executor& executor_;
  const fields::Grid& grid_;
  Fluid fluid_;
  std::array<Boundary, face_count> boundary_;
  std::array<fields::Array<double>, 3> tables_;
  std::array<AxisView, 3> axes_{};
  fields::Array<double> faces_;
  fields::Array<double> scratch_;
  fields::Field<double> sloped_;  ///< made when it is first needed
  bool has_sloped_ = false;

  struct Results {
    Verdict verdict;
    std::array<double, face_values> outflow{};
  };
  fields::Array<Results> results_;
};

}  // namespace neutral::hydro
