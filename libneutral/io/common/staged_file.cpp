#include "neutral/io/staged_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

namespace neutral::io {
namespace {

namespace fs = std::filesystem;

struct Registry {
  std::mutex mutex;
  std::set<std::string> temporaries;
};

/// Never destroyed, since a signal may arrive while the process exits.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

}  // namespace

StagedFile::StagedFile(const fs::path& target, const std::vector<fs::path>& inputs, const Origin& origin,
                       std::string_view key) {
  const auto refusal = [&](const std::string& reason) {
    return BadInput(origin, key, fmt::format("cannot write \"{}\": {}.", target.string(), reason));
  };
  if (!target.has_filename()) throw refusal("it names no file");
  std::error_code error;
  // A link is written through, not replaced.
  target_ = fs::weakly_canonical(target, error);
  if (error) throw refusal(error.message());
  if (fs::exists(target_, error)) {
    if (!fs::is_regular_file(target_, error)) throw refusal("it is a folder or a device, not a file");
    for (const fs::path& input : inputs) {
      if (fs::equivalent(input, target_, error)) throw refusal("this run reads that file. Choose another name");
    }
    if (access(target_.c_str(), W_OK) != 0) throw refusal(std::generic_category().message(errno));
  }

  temporary_ = target_.parent_path() / fmt::format(".neutral-{}-{:08x}.tmp", getpid(), std::random_device{}());
  const std::lock_guard lock(registry().mutex);
  const int descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    throw refusal(errno == ENOENT ? "its folder does not exist" : std::generic_category().message(errno));
  }
  close(descriptor);
  registry().temporaries.insert(temporary_.string());
}

StagedFile::~StagedFile() {
  const std::lock_guard lock(registry().mutex);
  if (registry().temporaries.erase(temporary_.native()) > 0) unlink(temporary_.c_str());
}

void StagedFile::open_with(const std::function<void(const fs::path&)>& opener) const {
  const std::lock_guard lock(registry().mutex);
  opener(temporary_);
}

void StagedFile::write(std::string_view text) const {
  std::ofstream stream;
  open_with([&stream](const fs::path& path) { stream.open(path, std::ios::binary); });
  stream << text;
  stream.close();
  if (!stream) throw std::system_error(errno, std::generic_category(), "cannot write \"" + target_.string() + '"');
}

void StagedFile::commit(std::initializer_list<StagedFile*> files) {
  const std::lock_guard lock(registry().mutex);
  for (const StagedFile* file : files) {
    fs::rename(file->temporary_, file->target_);
    registry().temporaries.erase(file->temporary_.native());
  }
}

void StagedFile::abandon_all() {
  registry().mutex.lock();
  for (const std::string& temporary : registry().temporaries) unlink(temporary.c_str());
}

}  // namespace neutral::io
