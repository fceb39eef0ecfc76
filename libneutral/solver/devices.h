#pragma once

// The names of devices, and what a plan needs to know of them.

#include <optional>
#include <string>
#include <vector>

#include "neutral/solver.h"

namespace neutral::core {

/// The number of the GPU that "cuda" or "cuda:N" names. Nothing for any other name.
std::optional<int> cuda_number(const std::string& device);

/// "cpu", and where there are GPUs "cuda" and each "cuda:N".
std::vector<std::string> device_names();

/// Throws InputError unless the device is there and can do what the options ask. For the CPU it never starts CUDA.
void settle_device(Options& options);

/// For settled options that name a GPU.
DevicePlan plan_device(const Problem& problem, const Options& settled, Timing timing);

}  // namespace neutral::core
