#pragma once

// Timing one deck over every combination of some options or values.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "neutral/io/agreement.h"
#include "neutral/io/deck.h"

namespace neutral::io {

inline constexpr std::size_t max_sweep_rows = 100'000;

struct SweepRequest {
  std::filesystem::path deck;
  std::vector<Override> overrides{};
  std::vector<std::vector<Override>> axes{};  ///< the values of each --vary; the last changes fastest
  std::int64_t warmups = 1;
  std::int64_t repeats = 3;
  Options
      options{};  ///< its plug-ins, and its communicator: a sweep is collective, and the first rank compares answers
};

struct SweepRow {
  std::vector<Override> choice{};       ///< a value from each axis, which is blank if it is left out
  std::vector<std::string> left_out{};  ///< options that do not apply to the row's tracker or layout
  Value config{};
  std::vector<double> seconds{};  ///< transport_seconds of each repeat
  std::int64_t facets = 0;
  std::int64_t collisions = 0;
  double energy_deposition = 0.0;
  Agreement agreement{};

  [[nodiscard]] double median_seconds() const;
  /// The slowest repeat less the fastest, over the median.
  [[nodiscard]] double spread() const;
  [[nodiscard]] double events_per_second() const;
  /// "tracker=tiled threads=2"
  [[nodiscard]] std::string label() const;
};

class Sweep {
 public:
  /// Checks every row, and throws BadInput at the first bad one.
  explicit Sweep(SweepRequest request);

  /// Rows that follow the same histories run one after another, so that only one reference answer is held at a time.
  void run(const std::function<void(const SweepRow& row, double done)>& progress,
           const std::function<void(const SweepRow& row)>& finished);

  [[nodiscard]] const SweepRequest& request() const { return request_; }
  [[nodiscard]] const std::vector<SweepRow>& rows() const { return rows_; }
  [[nodiscard]] const InputFiles& files() const { return files_; }
  /// Each once, with the first row that has it.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] bool answers_agree() const;

 private:
  [[nodiscard]] Deck read_row(const SweepRow& row) const;
  Answer time_row(SweepRow& row, bool keep_cells, const std::function<void(double done)>& progress) const;

  SweepRequest request_;
  std::vector<SweepRow> rows_;
  std::vector<std::vector<std::size_t>> groups_;  ///< rows that follow the same histories
  InputFiles files_;
  std::vector<std::string> warnings_;
};

/// The files read, and the head of the table.
std::string sweep_heading(const Sweep& sweep);
std::string sweep_line(const Sweep& sweep, const SweepRow& row);
std::string sweep_csv(const Sweep& sweep);
Value sweep_tree(const Sweep& sweep);

}  // namespace neutral::io
