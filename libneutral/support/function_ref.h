#pragma once

#include <utility>

namespace neutral::core {

template <class Signature>
class FunctionRef;

/// A parameter for something to call, which must outlive it. Unlike a std::function it takes no memory, so a loop that
/// has one cannot fail in the middle of a change, or on one rank between two messages.
template <class... Arguments>
class FunctionRef<void(Arguments...)> {
 public:
  template <class Function>
  FunctionRef(const Function& function)  // NOLINT(google-explicit-constructor): as a std::function is made
      : function_(&function), call_([](const void* erased, Arguments... arguments) {
          (*static_cast<const Function*>(erased))(std::forward<Arguments>(arguments)...);
        }) {}

  void operator()(Arguments... arguments) const { call_(function_, std::forward<Arguments>(arguments)...); }

 private:
  const void* function_;
  void (*call_)(const void*, Arguments...);
};

}  // namespace neutral::core
