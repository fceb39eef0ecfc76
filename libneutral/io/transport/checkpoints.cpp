// When checkpoints are written, and what they record beside the solver's state.

#include "checkpoints.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "../common/hdf5_object.h"
#include "checkpoint_file.h"

namespace neutral::io {
namespace {

/// By default a run goes on for this many times as long as a checkpoint took, before it writes the next.
constexpr double work_per_checkpoint = 20.0;

/// Calls visit(number) for each number of a report. Their order belongs to the format.
template <class Report, class Visit>
void for_each_number(Report& report, const Visit& visit) {
  for (auto* count : {&report.facets, &report.collisions, &report.alive}) visit(*count);
  visit(report.seconds);
  for (auto* of : {&report.weight, &report.energy}) {
    for (auto* term : {&of->start, &of->born, &of->collisions, &of->leaked, &of->cutoff, &of->games, &of->end}) {
      visit(*term);
    }
  }
  auto& totals = report.totals;
  std::vector estimates{&totals.energy_deposition, &totals.track_length, &totals.absorption, &totals.leakage};
  for (auto& face : totals.leakage_by_face) estimates.push_back(&face);
  for (auto* estimate : estimates) {
    visit(estimate->mean);
    visit(estimate->std_err);
  }
}

std::vector<double> numbers_of(const std::vector<StepReport>& reports) {
  std::vector<double> numbers;
  const auto put = [&](std::optional<double> number) {
    numbers.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
  };
  for (const StepReport& report : reports) for_each_number(report, put);
  return numbers;
}

std::vector<StepReport> reports_of(const std::vector<double>& numbers, std::size_t count) {
  std::vector<StepReport> reports(count);
  std::size_t next = 0;
  const auto take = [&]<class Number>(Number& number) {
    if (const double value = numbers.at(next++); !std::isnan(value)) number = static_cast<Number>(value);
  };
  for (StepReport& report : reports) for_each_number(report, take);
  return reports;
}

/// As much of a hash as a double holds.
double number_of(const CellDigest& digest) { return static_cast<double>(digest.hash >> 11U); }

std::pair<double, double> own_sampling(const Deck& deck) {
  return {deck.plan.options.particles, deck.plan.options.census_particles.value_or(0)};
}

std::string steps_were(std::size_t first, std::size_t last) {
  return first == last ? fmt::format("Step {} was", first) : fmt::format("Steps {} to {} were", first, last);
}

void require_same_steps(const NamedFile& file, const std::vector<double>& taken, const std::vector<double>& edges) {
  if (taken.size() > edges.size()) {
    throw restart_refusal(file, fmt::format("it has taken {} steps, and the deck has only {}. Steps may only be added.",
                                            taken.size() - 1, edges.size() - 1));
  }
  for (std::size_t step = 1; step < taken.size(); ++step) {
    if (taken[step] == edges[step] || std::abs(taken[step] / edges[step] - 1.0) < 1e-12) continue;
    throw restart_refusal(file,
                          fmt::format("its step {} ended at {} s, and the deck's ends at {} s. The deck must start "
                                      "with the steps that were taken.",
                                      step, taken[step], edges[step]));
  }
}

}  // namespace

Checkpoints::Checkpoints(const Deck& deck, ResultFile& result, std::function<void(bool)> unsaved)
    : deck_(deck), result_(result), tell_unsaved_(std::move(unsaved)) {
  if (deck.run.checkpoint) require_checkpoint_place(deck, *deck.run.checkpoint);
}

Solver Checkpoints::start(RunRecord& record) {
  Solver solver = deck_.run.checkpoint || deck_.run.restart ? make_solver(deck_, digests_) : make_solver(deck_);
  if (deck_.run.restart) restore(*deck_.run.restart, solver, record);
  since_written_ = {};
  return solver;
}

void Checkpoints::restore(const NamedFile& file, Solver& solver, RunRecord& record) {
  read_checkpoint(deck_, file, solver);
  const auto steps = static_cast<std::size_t>(solver.steps_taken());
  std::int64_t steps_kept = 0;
  deck_.ranks().together([&] {
    try {
      const h5::Object root(file.path);
      const auto values = [&](const std::string& name) { return (root / name).values(100 * max_steps); };
      require_same_steps(file, values("time_edges"), deck_.time.edges);
      for (const CellDigest& digest : digests_) {
        if (values(digest.key) == std::vector{number_of(digest)}) continue;
        throw restart_refusal(file,
                              fmt::format("the values of {} have changed since it was written, and it holds the old "
                                          "ones. Give those again, or start a new run.",
                                          digest.key));
      }
      record.steps = reports_of(values("reports"), steps);
      sampling_ = values("sampling");
      steps_kept = root.whole("steps_kept");
    } catch (const h5::Failure& failure) {
      throw restart_refusal(file, fmt::format("{}.", failure.what()));
    }
  });
  record.steps_restored = steps;
  result_.add_steps(file.path, steps_kept, solver.steps_taken());

  if (result_.keeps_steps() && std::cmp_less(steps_kept, steps)) {
    record.notes.push_back(steps_were(1, steps - steps_kept) +
                           " not kept one by one, so only the sums cover that time.");
  }
  const auto sampling_of = [&](std::size_t step) {
    return std::pair(sampling_.at(2 * step), sampling_.at(2 * step + 1));
  };
  for (std::size_t first = 0, end = 0; first < steps; first = end) {
    while (end < steps && sampling_of(end) == sampling_of(first)) ++end;
    if (sampling_of(first) == own_sampling(deck_)) continue;
    record.notes.push_back(fmt::format("{} taken with particles = {} and census_particles = {}.",
                                       steps_were(first + 1, end), sampling_of(first).first,
                                       sampling_of(first).second));
  }
}

void Checkpoints::step_taken() {
  if (!deck_.run.checkpoint) return;
  set_unsaved(true);
  const auto [particles, census] = own_sampling(deck_);
  sampling_.insert(sampling_.end(), {particles, census});
}

void Checkpoints::write_if_due(const Solver& solver, const RunRecord& record) {
  if (!deck_.run.checkpoint) return;
  const double interval = deck_.run.checkpoint_interval.value_or(work_per_checkpoint * seconds_to_write_);
  if (deck_.ranks().max(since_written_.seconds() - interval) >= 0.0) write(*deck_.run.checkpoint, solver, record);
}

void Checkpoints::before_stopping(const Solver& solver, const RunRecord& record) noexcept {
  try {
    if (deck_.run.checkpoint && unsaved_) write(*deck_.run.checkpoint, solver, record);
  } catch (...) {
    return;  // the checkpoint before is still whole
  }
}

void Checkpoints::finish(const Solver& solver, const RunRecord& record) {
  if (deck_.run.checkpoint && (unsaved_ || !written_)) write(*deck_.run.checkpoint, solver, record);
}

void Checkpoints::write(const NamedFile& file, const Solver& solver, const RunRecord& record) {
  const Stopwatch clock;
  try {
    write_checkpoint(deck_, file, solver, [&](Hdf5Writer& hdf5) {
      const auto put = [&](const std::string& name, std::span<const double> values) {
        hdf5.write(name, values, {std::ssize(values)}, "");
      };
      put("time_edges", std::span(deck_.time.edges).first(record.steps.size() + 1));
      for (const CellDigest& digest : digests_) put(digest.key, std::array{number_of(digest)});
      put("reports", numbers_of(record.steps));
      put("sampling", sampling_);
      hdf5.set_attribute("/", "steps_kept", result_.steps_kept());
      result_.copy_steps(hdf5);
    });
  } catch (const BadInput& error) {
    throw RunError(error.what());  // the place was good when the run began
  }
  seconds_to_write_ = clock.seconds();
  since_written_ = {};
  written_ = true;
  set_unsaved(false);
}

void Checkpoints::set_unsaved(bool unsaved) {
  unsaved_ = unsaved;
  if (tell_unsaved_) tell_unsaved_(unsaved);
}

}  // namespace neutral::io
