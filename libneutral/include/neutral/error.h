#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace neutral {

/// A value that breaks a rule. The call that threw it changed nothing.
class InputError : public std::invalid_argument {
 public:
  /// `key` is the value's place, as a deck spells it ("sources.0.energy"), or the call that was given it.
  InputError(std::string key, std::string reason)
      : std::invalid_argument(key + ": " + reason), key_(std::move(key)), reason_(std::move(reason)) {}

  [[nodiscard]] const std::string& key() const noexcept { return key_; }
  /// The value and the rule that it breaks.
  [[nodiscard]] const std::string& reason() const noexcept { return reason_; }

 private:
  std::string key_;
  std::string reason_;
};

/// A step that could not be finished. The solver is as it was before the step.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A step that the host's monitor stopped.
class Cancelled : public RunError {
 public:
  Cancelled() : RunError("advance: the step was cancelled. The solver is as it was before the step.") {}
};

}  // namespace neutral
