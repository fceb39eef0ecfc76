#pragma once

// What the project's programs have in common. Only this part of the library prints, or ends the process.

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace neutral::io {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;

/// Runs `body`, and turns what it throws into a message and an exit status. On SIGINT, SIGTERM or SIGHUP, staged files
/// are removed and the process ends by that signal. Call it before any thread is started.
int run_program(const char* name, const std::function<void()>& body);

/// For all ranks of a program but one: nothing here prints while this is set.
void keep_quiet(bool quiet);

/// While they are held, a signal waits for the program to save its work, and acts when they are let go. One more, a
/// second or longer after the first, acts at once.
void hold_signals(bool held);
[[nodiscard]] bool signal_waits();

/// Writes to standard output, and throws if that fails.
void print(std::string_view text);

/// Writes a line to standard error for each.
void warn(const std::vector<std::string>& warnings);

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// "[#####-----]  50%  12 s left  LABEL"
std::string progress_line(double done, double elapsed_seconds, std::string_view label);

/// A bar on standard error, if that is a terminal and the work takes long enough to need one.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(double done, std::string_view label);
  /// Makes room for other output, until the next show().
  void clear();

 private:
  Stopwatch clock_;
  bool terminal_;
  bool visible_ = false;
  double drawn_at_ = 0.0;
};

}  // namespace neutral::io
