#pragma once

#include "bank/census.h"

namespace neutral::core {

/// The defaults for Options::max_events. Among many particles a few graze along mirrors for a very long way, so the
/// limit is high. A step's first few are typical, and if one of those passes the lower limit, all are surely trapped.
inline constexpr std::int64_t rare_events = 10'000'000'000;
inline constexpr std::int64_t typical_events = 10'000'000;

/// Fails the step because of a particle that flies for ever, or that has had `max_events` events.
[[noreturn]] void fail_as_stuck(const Banked& banked, bool for_ever, double max_events);

/// Fails the step if the secondary particles that `started` ones have led to, of which `waiting` have yet to start, are
/// more than a subcritical system gives.
void require_bounded(std::int64_t started, std::int64_t secondaries, std::int64_t waiting);

/// The same for the particles that `started` ones have so far left in the census, which a short step can fill with a
/// growing population before any chain is long.
void require_bounded_census(std::int64_t started, std::int64_t survivors);

[[noreturn]] void fail_as_unbounded();

}  // namespace neutral::core
