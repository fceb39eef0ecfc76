// Times one step of neutral::diffusion beside hypre's structured solvers, on one core and the same equations.
// Usage: neutral_beside_hypre CELLS [DIMENSIONS]

#include <HYPRE_struct_ls.h>
#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "neutral/diffusion.h"

namespace {

using Numbers = std::vector<double>;
using Place = std::array<int, 3>;

constexpr double dt = 0.01;
constexpr double tolerance = 1e-9;

/// The default problem of the mini-app hot. In 3D its boxes fill the middle 40% of z.
struct Boxes {
  Boxes(int cell_count, int dimension_count) : cells(cell_count), dimensions(dimension_count) {
    const Numbers edges = neutral::even_edges(0.0, 1.0, cells);
    mesh = {.x = edges, .y = edges, .z = dimensions == 3 ? edges : Numbers()};
    for (std::int64_t cell = 0; cell < mesh.cell_count(); ++cell) {
      const auto centre = [&](int axis) { return axis < dimensions ? (place(cell)[axis] + 0.5) / cells : 0.5; };
      const double x = centre(0);
      const double y = std::abs(centre(1) - 0.5);
      const bool within = y < 0.15 && std::abs(centre(2) - 0.5) < 0.2;
      const bool hot = within && x > 0.2 && x < 0.4;
      const bool warm = within && (y < 0.05 ? x > 0.4 && x < 0.7 : x > 0.6);
      temperature.push_back((hot ? 9.3 : 0.0) + (warm ? 1.3 : 0.0));
      capacity.push_back(hot || warm ? 10.0 : 1000.0);
    }
  }
  [[nodiscard]] Place place(std::int64_t cell) const {
    return {static_cast<int>(cell % cells), static_cast<int>(cell / cells % cells),
            static_cast<int>(cell / cells / cells)};
  }

  int cells;
  int dimensions;
  neutral::Mesh mesh;
  Numbers capacity;
  Numbers temperature;
};

struct Result {
  double seconds = 0.0;
  std::int64_t iterations = 0;
  Numbers temperature{};
};

Result solve_ours(const Boxes& boxes) {
  const Numbers ones(boxes.capacity.size(), 1.0);
  neutral::diffusion::Solver solver({boxes.mesh}, {.tolerance = tolerance, .threads = 1});
  solver.set_heat_capacity(cell_array(boxes.capacity.data(), boxes.mesh));
  solver.set_conductivity(cell_array(ones.data(), boxes.mesh));
  solver.set_temperature(cell_array(boxes.temperature.data(), boxes.mesh));
  const neutral::diffusion::StepReport report = solver.advance(dt);
  Result result{report.seconds, report.iterations, ones};
  solver.get_temperature(cell_array(result.temperature.data(), boxes.mesh));
  return result;
}

struct Preconditioner {
  const char* name;
  int relaxation;  ///< PFMG's: 1 for weighted Jacobi, 2 for red-black Gauss-Seidel; or 0 for SMG
  int skip;        ///< whether PFMG skips relaxation on some levels
};

/// The equations in hypre's symmetric storage. Making them is not timed.
class Hypre {
 public:
  explicit Hypre(const Boxes& boxes)
      : upper_{boxes.cells - 1, boxes.cells - 1, boxes.cells - 1}, size_(boxes.capacity.size()) {
    HYPRE_StructGridCreate(MPI_COMM_SELF, boxes.dimensions, &grid_);
    HYPRE_StructGridSetExtents(grid_, lower_.data(), upper_.data());
    HYPRE_StructGridAssemble(grid_);
    HYPRE_StructStencilCreate(boxes.dimensions, boxes.dimensions + 1, &stencil_);
    std::array entries{0, 1, 2, 3};
    for (int entry = 0; entry <= boxes.dimensions; ++entry) {
      Place offset{};
      if (entry > 0) offset[entry - 1] = -1;
      HYPRE_StructStencilSetElement(stencil_, entry, offset.data());
    }
    Numbers rows;
    Numbers loads;
    for (std::int64_t cell = 0; cell < boxes.mesh.cell_count(); ++cell) {
      const std::size_t diagonal = rows.size();
      rows.push_back(boxes.capacity[cell] / (dt * boxes.cells * boxes.cells));
      loads.push_back(rows.back() * boxes.temperature[cell]);
      for (int axis = 0; axis < boxes.dimensions; ++axis) {
        const int at = boxes.place(cell)[axis];
        rows.push_back(at > 0 ? -1.0 : 0.0);
        rows[diagonal] += (at + 1 < boxes.cells ? 1.0 : 0.0) - rows.back();
      }
    }
    HYPRE_StructMatrixCreate(MPI_COMM_SELF, grid_, stencil_, &matrix_);
    HYPRE_StructMatrixSetSymmetric(matrix_, 1);
    HYPRE_StructMatrixInitialize(matrix_);
    HYPRE_StructMatrixSetBoxValues(matrix_, lower_.data(), upper_.data(), boxes.dimensions + 1, entries.data(),
                                   rows.data());
    HYPRE_StructMatrixAssemble(matrix_);
    for (HYPRE_StructVector* vector : {&load_, &solution_}) {
      HYPRE_StructVectorCreate(MPI_COMM_SELF, grid_, vector);
      HYPRE_StructVectorInitialize(*vector);
      HYPRE_StructVectorSetBoxValues(*vector, lower_.data(), upper_.data(), loads.data());
      HYPRE_StructVectorAssemble(*vector);
    }
  }
  Hypre(const Hypre&) = delete;
  Hypre& operator=(const Hypre&) = delete;
  ~Hypre() {
    HYPRE_StructVectorDestroy(solution_);
    HYPRE_StructVectorDestroy(load_);
    HYPRE_StructMatrixDestroy(matrix_);
    HYPRE_StructStencilDestroy(stencil_);
    HYPRE_StructGridDestroy(grid_);
  }

  /// Conjugate gradients from 0, with one V(1, 1) cycle an iteration.
  Result solve(const Preconditioner& choice) {
    HYPRE_StructSolver solver = nullptr;
    HYPRE_StructSolver cycle = nullptr;
    HYPRE_StructPCGCreate(MPI_COMM_SELF, &solver);
    HYPRE_StructPCGSetTol(solver, tolerance);
    HYPRE_StructPCGSetTwoNorm(solver, 1);
    if (choice.relaxation > 0) {
      HYPRE_StructPFMGCreate(MPI_COMM_SELF, &cycle);
      HYPRE_StructPFMGSetMaxIter(cycle, 1);
      HYPRE_StructPFMGSetTol(cycle, 0.0);
      HYPRE_StructPFMGSetZeroGuess(cycle);
      HYPRE_StructPFMGSetRelaxType(cycle, choice.relaxation);
      HYPRE_StructPFMGSetRAPType(cycle, choice.relaxation - 1);
      HYPRE_StructPFMGSetSkipRelax(cycle, choice.skip);
      HYPRE_StructPCGSetPrecond(solver, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, cycle);
    } else {
      HYPRE_StructSMGCreate(MPI_COMM_SELF, &cycle);
      HYPRE_StructSMGSetMaxIter(cycle, 1);
      HYPRE_StructSMGSetTol(cycle, 0.0);
      HYPRE_StructSMGSetZeroGuess(cycle);
      HYPRE_StructPCGSetPrecond(solver, HYPRE_StructSMGSolve, HYPRE_StructSMGSetup, cycle);
    }
    HYPRE_StructVectorSetConstantValues(solution_, 0.0);
    const double start = MPI_Wtime();
    HYPRE_StructPCGSetup(solver, matrix_, load_, solution_);
    HYPRE_StructPCGSolve(solver, matrix_, load_, solution_);
    Result result{.seconds = MPI_Wtime() - start, .temperature = Numbers(size_)};
    int iterations = 0;
    HYPRE_StructPCGGetNumIterations(solver, &iterations);
    result.iterations = iterations;
    HYPRE_StructVectorGetBoxValues(solution_, lower_.data(), upper_.data(), result.temperature.data());
    (choice.relaxation > 0 ? HYPRE_StructPFMGDestroy : HYPRE_StructSMGDestroy)(cycle);
    HYPRE_StructPCGDestroy(solver);
    return result;
  }

 private:
  Place lower_{};
  Place upper_;
  std::size_t size_;
  HYPRE_StructGrid grid_ = nullptr;
  HYPRE_StructStencil stencil_ = nullptr;
  HYPRE_StructMatrix matrix_ = nullptr;
  HYPRE_StructVector load_ = nullptr;
  HYPRE_StructVector solution_ = nullptr;
};

template <class Solve>
Result median_of_three(const Solve& solve) {
  std::array results{solve(), solve(), solve()};
  std::sort(results.begin(), results.end(), [](const Result& a, const Result& b) { return a.seconds < b.seconds; });
  return results[1];
}

void compare(const Boxes& boxes) {
  const Result ours = median_of_three([&] { return solve_ours(boxes); });
  const auto print = [&](const char* name, const Result& result) {
    double difference = 0.0;
    for (std::size_t cell = 0; cell < ours.temperature.size(); ++cell) {
      difference = std::max(difference, std::abs(result.temperature[cell] - ours.temperature[cell]));
    }
    fmt::print("| {} | {} | {:.3f} | {:.1f} | {:.0e} |\n", name, result.iterations, result.seconds,
               result.seconds / ours.seconds, difference);
  };
  fmt::print("| solver | iterations | seconds | over ours | greatest difference, K |\n|---|---|---|---|---|\n");
  print("ours", ours);
  Hypre hypre(boxes);
  for (const Preconditioner& choice : {Preconditioner{"PFMG, Jacobi", 1, 1},
                                       {"PFMG, red-black", 2, 1},
                                       {"PFMG, red-black on all levels", 2, 0},
                                       {"SMG", 0, 0}}) {
    print(choice.name, median_of_three([&] { return hypre.solve(choice); }));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const Boxes boxes(std::stoi(words.at(0)), words.size() > 1 && words[1] == "3" ? 3 : 2);
  MPI_Init(nullptr, nullptr);
  HYPRE_Init();
  compare(boxes);
  HYPRE_Finalize();
  return MPI_Finalize();
} catch (const std::exception& error) {
  fmt::print(stderr, "Usage: neutral_beside_hypre CELLS [DIMENSIONS] ({})\n", error.what());
  return 1;
}
