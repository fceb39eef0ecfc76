#include "solver/devices.h"

#include <fmt/format.h>

#include <charconv>

#include "algorithms/cuda/sizes.h"
#include "xs/materials.h"

namespace neutral::core {

std::optional<int> cuda_number(const std::string& device) {
  if (device == "cuda") return 0;
  constexpr std::string_view prefix = "cuda:";
  if (!device.starts_with(prefix)) return std::nullopt;
  int number = 0;
  const char* const end = device.data() + device.size();
  const auto [stop, error] = std::from_chars(device.data() + prefix.size(), end, number);
  return error == std::errc() && stop == end && number >= 0 ? std::optional(number) : std::nullopt;
}

std::vector<std::string> device_names() {
  std::vector<std::string> names{"cpu"};
  const int count = gpu::count_devices().count;
  if (count > 0) names.emplace_back("cuda");
  for (int number = 0; number < count; ++number) names.push_back(fmt::format("cuda:{}", number));
  return names;
}

void settle_device(Options& options) {
  if (options.device == "cpu") {
    if (options.stream != nullptr) throw InputError("run.device", "is 'cpu', but a CUDA stream was given.");
    return;
  }
  const std::optional<int> number = cuda_number(options.device);
  const gpu::DeviceCount found = gpu::count_devices();
  if (!number || *number >= found.count) {
    const std::string why = number && found.count == 0 ? ", but " + found.why_none : "";
    throw InputError("run.device", fmt::format("is '{}'{}. This build and machine offer: {}.", options.device, why,
                                               fmt::join(device_names(), ", ")));
  }
  const auto refuse = [&](const std::string& key, bool given, std::string_view what) {
    if (given)
      throw InputError(key, fmt::format("{} runs only on the CPU, and run.device is '{}'.", what, options.device));
  };
  refuse("run.tracker", options.plugins.trackers.contains(options.tracker), "a plug-in's tracker");
  refuse("run.lookup", options.plugins.lookups.contains(options.lookup), "a plug-in's lookup");
  refuse("run.device", static_cast<bool>(options.observer), "an observer");
  if (options.device == "cuda" && options.communicator && found.count > 1) {
    options.device = fmt::format("cuda:{}", options.communicator->rank_on_node() % found.count);
  }
}

DevicePlan plan_device(const Problem& problem, const Options& settled, Timing timing) {
  const gpu::DeviceInfo device = gpu::describe_device(cuda_number(settled.device).value_or(0));
  return {device.name, materials_bytes(problem, settled) + gpu::device_bytes(device, problem, settled, timing),
          device.memory_bytes};
}

}  // namespace neutral::core
