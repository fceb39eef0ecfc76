#pragma once

#include "bank/census.h"

namespace neutral::core {

/// Fails the step because of a particle that flies for ever, or that has had `max_events` events.
[[noreturn]] void fail_as_stuck(const Banked& banked, bool for_ever, double max_events);

}  // namespace neutral::core
