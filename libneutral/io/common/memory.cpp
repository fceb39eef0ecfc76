#include "neutral/io/memory.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "neutral/io/text.h"

namespace neutral::io {
namespace {

void tighten(MemoryLimit& limit, double bytes, const char* set_by) {
  if (bytes < limit.bytes) limit = {bytes, set_by};
}

/// A group is bound by its ancestors' limits too. A file that is missing, or says "max", sets none.
void tighten_by_group(MemoryLimit& limit, const std::filesystem::path& root, std::filesystem::path group,
                      const char* file) {
  for (;; group = group.parent_path()) {
    if (double bytes = 0.0; std::ifstream(root / group / file) >> bytes) tighten(limit, bytes, "the cgroup's limit");
    if (group.empty()) return;
  }
}

}  // namespace

MemoryLimit memory_limit(int ranks) {
  MemoryLimit limit{static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
                    "this machine's memory"};
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::filesystem::path group = line.substr(line.find(":/") + 2);
    if (line.starts_with("0::/")) tighten_by_group(limit, "/sys/fs/cgroup", group.relative_path(), "memory.max");
    if (line.find(":memory:/") != std::string::npos) {
      tighten_by_group(limit, "/sys/fs/cgroup/memory", group.relative_path(), "memory.limit_in_bytes");
    }
  }
  if (ranks > 1) limit = {limit.bytes / ranks, fmt::format("a rank's share (1/{}) of {}", ranks, limit.set_by)};
  rlimit process{};
  if (getrlimit(RLIMIT_AS, &process) == 0) tighten(limit, static_cast<double>(process.rlim_cur), "ulimit -v");
  if (getrlimit(RLIMIT_DATA, &process) == 0) tighten(limit, static_cast<double>(process.rlim_cur), "ulimit -d");
  return limit;
}

void require_memory(double bytes, const Origin& origin, std::string_view key, std::string_view advice, int ranks) {
  // Finding the limit reads several files, and a process that has started at all has this much.
  if (bytes < 1e7) return;
  const MemoryLimit limit = memory_limit(ranks);
  if (bytes <= limit.bytes) return;
  throw BadInput(origin, key,
                 fmt::format("needs an estimated {} of memory, but {} is {}. {}", format_bytes(bytes), limit.set_by,
                             format_bytes(limit.bytes), advice));
}

}  // namespace neutral::io
