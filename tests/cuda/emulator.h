#pragma once

#include <cstdint>

namespace neutral::test {

/// Makes the emulated GPU fail once, at its allocation or launch number `calls` from now. 0 is never.
void fail_device_after(std::int64_t calls);

/// The bytes that are allocated on it now, and the most since the last call.
struct DeviceUsage {
  std::int64_t now = 0;
  std::int64_t peak = 0;
};
DeviceUsage device_usage();

/// The bytes that have been copied to or from it.
std::int64_t bytes_copied();

}  // namespace neutral::test
