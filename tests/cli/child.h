#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <functional>
#include <string>
#include <vector>

namespace neutral::test {

struct Outcome {
  int status = -1;  ///< the exit status, or minus the signal that ended the process
  std::string out;
  std::string err;
};

/// The program, started in the current folder.
class Child {
 public:
  /// `prepare` runs in the new process, before the program or its `launcher`.
  explicit Child(std::vector<std::string> arguments, const std::function<void()>& prepare = {},
                 const std::vector<std::string>& launcher = {}) {
    arguments.insert(arguments.begin(), NEUTRAL_PROGRAM);
    arguments.insert(arguments.begin(), launcher.begin(), launcher.end());
    std::vector<char*> argv(arguments.size() + 1);
    for (std::size_t n = 0; n < arguments.size(); ++n) argv[n] = arguments[n].data();
    if (pipe(out_.data()) != 0 || pipe(err_.data()) != 0 || (id_ = fork()) < 0)
      throw std::runtime_error("cannot start");
    if (id_ == 0) {
      dup2(out_[1], STDOUT_FILENO);
      dup2(err_[1], STDERR_FILENO);
      if (prepare) prepare();
      execvp(argv[0], argv.data());
      _exit(127);
    }
    close(out_[1]);
    close(err_[1]);
  }

  void send(int signal) const { kill(id_, signal); }

  /// Returns when the process has stopped, until it is sent SIGCONT.
  void freeze() const {
    send(SIGSTOP);
    int status = 0;
    if (waitpid(id_, &status, WUNTRACED) < 0 || !WIFSTOPPED(status)) throw std::runtime_error("the program has ended");
  }

  Outcome wait() {
    Outcome outcome{-1, drain(out_[0]), drain(err_[0])};
    int status = 0;
    waitpid(id_, &status, 0);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    return outcome;
  }

 private:
  static std::string drain(int descriptor) {
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = read(descriptor, buffer.data(), buffer.size())) > 0;)
      text.append(buffer.data(), size);
    close(descriptor);
    return text;
  }

  std::array<int, 2> out_{};
  std::array<int, 2> err_{};
  pid_t id_ = 0;
};

}  // namespace neutral::test
