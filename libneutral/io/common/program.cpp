#include "neutral/io/program.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <thread>

#include "neutral/io/hdf5.h"
#include "neutral/io/staged_file.h"

namespace neutral::io {
namespace {

/// Constant-initialised and never destroyed, since a signal may arrive at any time.
struct Process {
  const char* name = "";
  std::atomic<bool> quiet = false;
  std::atomic<bool> signals_held = false;
  std::atomic<int> signal = 0;  ///< the first that came
} process;

void to_standard_error(std::string_view text) {
  if (!process.quiet) static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void end_by(int signal) {
  StagedFile::abandon_all();
  to_standard_error(fmt::format("{}{}: interrupted.\n", isatty(STDERR_FILENO) != 0 ? "\n" : "", process.name));
  // Ending by the signal itself tells a calling script to stop too.
  static_cast<void>(std::signal(signal, SIG_DFL));
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, signal);
  pthread_sigmask(SIG_UNBLOCK, &one, nullptr);
  static_cast<void>(std::raise(signal));
}

/// A thread of its own takes the signals, so that they act at once whatever the other threads are doing.
void watch_signals() {
  sigset_t watched;
  sigemptyset(&watched);
  sigaddset(&watched, SIGINT);
  sigaddset(&watched, SIGTERM);
  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&watched, SIGHUP);  // nohup ignores it
  pthread_sigmask(SIG_BLOCK, &watched, nullptr);
  // A file size limit then fails the write, as a full disk does.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));

  std::thread([watched] {
    int signal = 0;
    sigwait(&watched, &signal);
    process.signal = signal;
    // Launchers pass on a signal that the whole process group has had already.
    for (const Stopwatch clock; process.signals_held && clock.seconds() < 1.0;) sigwait(&watched, &signal);
    end_by(signal);
  }).detach();
}

std::string duration_text(double seconds) {
  if (seconds < 100.0) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 6000.0) return fmt::format("{:.0f} min", seconds / 60.0);
  return fmt::format("{:.1f} h", seconds / 3600.0);
}

}  // namespace

int run_program(const char* name, const std::function<void()>& body) {
  const auto report = [name](const char* message) { to_standard_error(fmt::format("{}: {}\n", name, message)); };
  try {
    skip_hdf5_cleanup_at_exit();
    process.name = name;
    watch_signals();
    body();
    return exit_done;
  } catch (const BadInput& error) {
    report(error.what());
    return exit_bad_input;
  } catch (const std::bad_alloc&) {
    report("out of memory.");
  } catch (const std::exception& error) {
    report(error.what());
  }
  return exit_failed;
}

void keep_quiet(bool quiet) { process.quiet = quiet; }

void hold_signals(bool held) {
  process.signals_held = held;
  if (!held && signal_waits()) end_by(process.signal);
}

bool signal_waits() { return process.signal != 0; }

void print(std::string_view text) {
  if (process.quiet) return;
  // A closed pipe must not end the process while it has staged files.
  const auto previous = std::signal(SIGPIPE, SIG_IGN);
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  const int error = errno;
  static_cast<void>(std::signal(SIGPIPE, previous));
  if (!written) throw std::system_error(error, std::generic_category(), "cannot write to standard output");
}

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) to_standard_error(fmt::format("warning: {}\n", warning));
}

std::string progress_line(double done, double elapsed_seconds, std::string_view label) {
  constexpr std::size_t width = 24;
  done = std::clamp(done, 0.0, 1.0);
  const auto filled = static_cast<std::size_t>(done * width);
  const std::string left = done > 0.0 ? duration_text(elapsed_seconds * (1.0 - done) / done) + " left  " : "";
  return fmt::format("[{}{}] {:3.0f}%  {}{}", std::string(filled, '#'), std::string(width - filled, '-'),
                     std::floor(100.0 * done), left, label);
}

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double done, std::string_view label) {
  constexpr double seconds_between_draws = 0.2;
  if (!terminal_ || clock_.seconds() < drawn_at_ + seconds_between_draws) return;
  drawn_at_ = clock_.seconds();
  std::string line = progress_line(done, drawn_at_, label);
  // A line that wraps cannot be drawn over.
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) line = line.substr(0, window.ws_col - 1U);
  to_standard_error('\r' + line + "\x1b[K");
  visible_ = true;
}

void ProgressBar::clear() {
  if (visible_) to_standard_error("\r\x1b[K");
  visible_ = false;
}

}  // namespace neutral::io
