#pragma once

// Running neutral-hydro, neutral-diffusion and neutral-coupled in the current folder, and reading what they leave.

#include <map>
#include <string>
#include <vector>

#include "scratch.h"

namespace neutral::test {

using Strings = std::vector<std::string>;

struct Finished {
  int status = -1;
  std::string out;
  std::string err;
  std::map<std::string, double> numbers;  ///< of the JSON summary, by paths such as "/ledger/energy/end"

  [[nodiscard]] double operator[](const std::string& path) const { return numbers.at(path); }
};

/// `package` is "hydro", "diffusion" or "coupled".
Finished start(const std::string& package, Strings arguments);
/// `run DECK --json`, with --set before each of the `changes`. It throws unless that succeeds.
Finished run(const std::string& package, const std::string& deck, const Strings& changes = {});

struct Refusal {
  Strings changes;
  std::string message;
};
/// Each must end `run` and `check` with status 2 and its message, and write nothing.
void expect_refusals(const std::string& package, const std::string& deck, const std::vector<Refusal>& refusals);

std::vector<double> dataset(const std::string& file, const std::string& name);
std::string text_dataset(const std::string& file, const std::string& name);
void write_dataset(const std::string& file, const std::string& name, const std::vector<double>& values,
                   const std::vector<std::int64_t>& extents);

}  // namespace neutral::test
