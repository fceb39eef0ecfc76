#include "neutral/io/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "neutral/io/memory.h"
#include "neutral/io/summary.h"

namespace neutral::io {
namespace {

std::vector<SweepRow> multiply(const std::vector<std::vector<Override>>& axes) {
  std::vector<SweepRow> rows(1);
  std::set<std::string> keys;
  for (const std::vector<Override>& axis : axes) {
    const auto refusal = [&axis](const std::string& reason) {
      return BadInput(axis[0].value.origin, axis[0].key, reason);
    };
    const std::string key = deck_key(axis.at(0).key);
    if (!keys.insert(key).second) throw refusal("is varied twice.");
    for (const RunOption& option : run_options()) {
      if (option.role != RunOption::Role::output || key != deck_key(option.name)) continue;
      throw refusal("cannot be varied, since a sweep writes no result, and has no checkpoints.");
    }
    if (rows.size() * axis.size() > max_sweep_rows) {
      throw refusal(fmt::format("takes the sweep past its limit of {} rows.", max_sweep_rows));
    }
    std::vector<SweepRow> longer;
    for (const SweepRow& row : rows) {
      for (const Override& value : axis) longer.emplace_back(row).choice.push_back(value);
    }
    rows = std::move(longer);
  }
  return rows;
}

/// An option that only one value of another option takes, and which "auto" there gives way to.
struct Dependent {
  const char* key;
  const char* parent;
  const char* taker;
};
constexpr std::array dependents{Dependent{"run.block_size", "run.tracker", "blocked"},
                                Dependent{"run.lane_width", "run.layout", "aosoa"}};

template <class Overrides>
auto* find_key(Overrides& overrides, std::string_view key) {
  const auto found = std::ranges::find_if(overrides, [key](const Override& one) { return deck_key(one.key) == key; });
  return found == overrides.end() ? nullptr : &*found;
}

bool applies(const Dependent& option, const SweepRow& row) {
  const Override* parent = find_key(row.choice, option.parent);
  const auto* value = parent != nullptr ? std::get_if<std::string>(&parent->value.data) : nullptr;
  return value == nullptr || *value == "auto" || *value == option.taker;
}

/// Leaves an option out of the rows to which it does not apply, and drops the rows that this makes equal to another.
void leave_out(const Dependent& option, const std::vector<Override>& overrides, std::vector<SweepRow>& rows) {
  const bool asked_for =
      find_key(rows.front().choice, option.key) != nullptr || find_key(overrides, option.key) != nullptr;
  const auto takes_it = [&option](const SweepRow& row) { return applies(option, row); };
  if (asked_for && std::ranges::none_of(rows, takes_it)) return;  // it would do nothing, so it stays to be refused

  std::set<std::string> labels;
  std::vector<SweepRow> kept;
  for (SweepRow& row : rows) {
    if (!takes_it(row)) {
      row.left_out.emplace_back(option.key);
      if (Override* varied = find_key(row.choice, option.key)) {
        *varied = {varied->key, {}, {}};
        if (!labels.insert(row.label()).second) continue;
      }
    }
    kept.push_back(std::move(row));
  }
  rows = std::move(kept);
}

std::set<Score> compared_scores(const Deck& deck) {
  std::set<Score> scores(deck.problem.tallies.scores.begin(), deck.problem.tallies.scores.end());
  scores.insert(Score::energy_deposition);
  return scores;
}

/// Empty on all ranks but the first.
std::vector<double> all_cells(const Deck& deck, const Solver& solver, Score score) {
  std::vector<double> own = solver.tally(score, Period::run).mean;
  if (deck.ranks().size() == 1) return own;
  std::vector<double> all;
  deck.ranks().collect(solver, own, [&](const Block& block, std::span<const double> values) {
    all.resize(deck.problem.mesh.cell_count());
    const CellArray<double> cells = cell_array(all.data(), deck.problem.mesh);
    const std::int64_t row = block.upper[0] - block.lower[0];
    for (std::int64_t k = block.lower[2]; k < block.upper[2]; ++k) {
      for (std::int64_t j = block.lower[1]; j < block.upper[1]; ++j, values = values.subspan(row)) {
        std::ranges::copy(values.first(row), &cells(block.lower[0], j, k));
      }
    }
  });
  return all;
}

bool is_blank(const Override& value) { return std::holds_alternative<std::monostate>(value.value.data); }

std::string in_row(const char* message, const SweepRow& row) {
  return row.choice.empty() ? message : fmt::format("{}\nThat is in the row {}.", message, row.label());
}

}  // namespace

double SweepRow::median_seconds() const {
  std::vector<double> sorted = seconds;
  std::sort(sorted.begin(), sorted.end());
  return (sorted.at((sorted.size() - 1) / 2) + sorted.at(sorted.size() / 2)) / 2.0;
}

double SweepRow::spread() const {
  const auto [fastest, slowest] = std::minmax_element(seconds.begin(), seconds.end());
  return (*slowest - *fastest) / median_seconds();
}

double SweepRow::events_per_second() const { return static_cast<double>(facets + collisions) / median_seconds(); }

std::string SweepRow::label() const {
  std::string text;
  for (const Override& value : choice) {
    if (!is_blank(value)) text += fmt::format("{}{}={}", text.empty() ? "" : " ", value.key, value.typed);
  }
  return text;
}

Sweep::Sweep(SweepRequest request) : request_(std::move(request)), rows_(multiply(request_.axes)) {
  for (const Dependent& option : dependents) leave_out(option, request_.overrides, rows_);
  const Ranks ranks(request_.options);
  ranks.require_same(fmt::format("{} {}", rows_.size(), request_.warmups + request_.repeats),
                     "the runs of their sweeps");
  std::map<std::string, std::size_t> group_of;
  std::set<std::string> warned;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    try {
      const Deck deck = read_row(rows_[row]);
      // The first rank decides, since paths may differ from machine to machine.
      const auto [entry, fresh] = group_of.emplace(ranks.text_of_first(histories_key(deck)), groups_.size());
      if (fresh) {
        check_cells(deck);
        groups_.emplace_back();
      } else {
        const auto answer_bytes = static_cast<double>(compared_scores(deck).size() * sizeof(double)) *
                                  static_cast<double>(deck.problem.mesh.cell_count());
        ranks.on_first([&] {
          require_memory(deck.memory_bytes + 2.0 * answer_bytes, deck.tree.origin, "mesh",
                         "A sweep holds two more copies of each score, to compare them.");
        });
      }
      groups_[entry->second].push_back(row);
      for (const std::filesystem::path& file : deck.files.paths()) files_.add(file);
      for (const std::string& warning : deck.warnings) {
        if (warned.insert(warning).second) warnings_.push_back(in_row(warning.c_str(), rows_[row]));
      }
    } catch (const BadInput& error) {
      throw BadInput(in_row(error.what(), rows_[row]));
    }
  }
}

void Sweep::run(const std::function<void(const SweepRow& row, double done)>& progress,
                const std::function<void(const SweepRow& row)>& finished) {
  double rows_done = 0.0;
  for (const std::vector<std::size_t>& group : groups_) {
    const bool compared = group.size() > 1;
    Answer reference;
    for (const std::size_t index : group) {
      SweepRow& row = rows_[index];
      Answer answer;
      try {
        answer = time_row(row, compared,
                          [&](double done) { progress(row, (rows_done + done) / static_cast<double>(rows_.size())); });
      } catch (const RunError& error) {
        throw RunError(in_row(error.what(), row));
      }
      if (index != group.front()) {
        row.agreement = compare(reference, answer);
      } else if (compared) {
        row.agreement.verdict = Verdict::reference;
        reference = std::move(answer);
      }
      rows_done += 1.0;
      Ranks(request_.options).together([&] { finished(row); });
    }
  }
}

bool Sweep::answers_agree() const {
  return std::none_of(rows_.begin(), rows_.end(),
                      [](const SweepRow& row) { return row.agreement.verdict == Verdict::different; });
}

Deck Sweep::read_row(const SweepRow& row) const {
  std::vector<Override> overrides = request_.overrides;
  std::ranges::remove_copy_if(row.choice, std::back_inserter(overrides), is_blank);
  for (const std::string& key : row.left_out) overrides.push_back({key, placed("auto", option_origin("--vary")), {}});
  return read_deck(request_.deck, overrides, {.options = request_.options});
}

Answer Sweep::time_row(SweepRow& row, bool keep_cells, const std::function<void(double done)>& progress) const {
  const Deck deck = read_row(row);
  const std::int64_t runs = request_.warmups + request_.repeats;
  Answer answer;
  for (std::int64_t run = 0; run < runs; ++run) {
    Solver solver = make_solver(deck);
    const RunRecord record = take_steps(deck, solver, [&](std::size_t /*step*/, double done) {
      progress((static_cast<double>(run) + done) / static_cast<double>(runs));
    });
    if (run >= request_.warmups) row.seconds.push_back(record.transport_seconds);
    if (run + 1 < runs) continue;

    row.config = config_tree(deck, record.options);
    row.facets = record.facets;
    row.collisions = record.collisions;
    row.energy_deposition = record.totals.energy_deposition.mean;
    answer = {record.options.particles, record.facets, record.collisions, {}};
    if (!keep_cells) break;
    for (const Score score : compared_scores(deck)) answer.cells[score] = all_cells(deck, solver, score);
  }
  return answer;
}

}  // namespace neutral::io
