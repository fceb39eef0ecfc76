#pragma once

#include <cfenv>

namespace neutral::core {

/// Gives this thread the default floating-point environment, and then gives the host's back, flags and all. A host may
/// trap divisions by zero, which idle lanes make freely, or round and flush in ways that would change histories.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&hosts_); }

 private:
  std::fenv_t hosts_{};
};

}  // namespace neutral::core
