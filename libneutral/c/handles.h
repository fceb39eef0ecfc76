#pragma once

// What the C interface's handles hold, and the guard through which every call passes.

#include <array>
#include <atomic>
#include <cstdio>
#include <map>
#include <memory>
#include <new>
#include <optional>

#include "neutral.h"
#include "neutral/solver.h"
#include "parallel/ranks.h"
#include "support/float_environment.h"

namespace neutral::io {
struct Deck;
class NuclearLibrary;
}  // namespace neutral::io

namespace neutral::c {

struct Handle {
  std::array<char, 4096> message{};  ///< of a fixed size, so that it stays in place and needs no memory
  std::atomic<bool> busy = false;

  neutral_status fail(neutral_status status, const char* why) noexcept {
    static_cast<void>(std::snprintf(message.data(), message.size(), "%s", why));
    return status;
  }

  /// Call it while an exception is being handled.
  neutral_status fail() noexcept {
    try {
      throw;
    } catch (const std::invalid_argument& error) {
      return fail(NEUTRAL_BAD_INPUT, error.what());
    } catch (const Cancelled& error) {
      return fail(NEUTRAL_CANCELLED, error.what());
    } catch (const std::bad_alloc&) {
      return fail(NEUTRAL_OUT_OF_MEMORY, "out of memory.");
    } catch (const std::exception& error) {
      return fail(NEUTRAL_FAILED, error.what());
    } catch (...) {
      return fail(NEUTRAL_FAILED, "a function of the host threw an exception of an unknown type.");
    }
  }
};

inline const char* message_of(const Handle* handle) {
  return handle != nullptr ? handle->message.data() : "the handle is null.";
}

/// Runs `call`, and turns what it throws into a status and a message.
template <class Call>
neutral_status guarded(Handle* handle, const Call& call) noexcept {
  if (handle == nullptr) return NEUTRAL_BAD_INPUT;
  if (handle->busy.exchange(true)) return NEUTRAL_BUSY;
  const core::DefaultFloatEnvironment environment;
  neutral_status status = NEUTRAL_OK;
  try {
    call();
  } catch (...) {
    status = handle->fail();
  }
  handle->busy = false;
  return status;
}

}  // namespace neutral::c

struct neutral_problem : neutral::c::Handle {
  neutral::Problem problem;
  neutral::Options options;

  // Only neutral::io sets these.
  std::shared_ptr<const neutral::io::Deck> deck;
  neutral::Solver (*make_solver)(const neutral_problem&) = nullptr;  ///< for a deck, whose fields may lie in files
  std::map<std::string, std::shared_ptr<neutral::io::NuclearLibrary>> libraries;
};

struct neutral_solver : neutral::c::Handle {
  std::optional<neutral::Solver> solver;
  neutral::Monitor monitor;

  neutral::Solver& started() {
    if (!solver) throw neutral::InputError("solver", "has no problem yet. A call of init must succeed first.");
    return *solver;
  }

  /// Runs checks that come before a collective call. What one rank throws, all do, so that none is left waiting.
  neutral::Solver& checked(const std::function<void(const neutral::Mesh&)>& checks) {
    neutral::core::Ranks(started().options().communicator).together([&] { checks(started().mesh()); });
    return started();
  }
};
