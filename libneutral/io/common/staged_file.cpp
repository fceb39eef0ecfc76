#include "neutral/io/staged_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <random>
#include <set>
#include <utility>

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

constexpr std::string_view prefix = ".neutral-";
constexpr std::string_view suffix = ".tmp";

/// The same for all processes of this kernel, in whichever container.
std::string own_prefix() {
  std::string boot;
  std::getline(std::ifstream("/proc/sys/kernel/random/boot_id"), boot, '-');
  return fmt::format("{}{}-", prefix, boot);
}

/// Such a lock ends with its process, however that ends.
bool lock_file(int descriptor, int command, short type) {
  struct flock whole {};
  whole.l_type = type;
  return fcntl(descriptor, command, &whole) == 0;
}

/// Removes what killed processes have left. A shared file system may not show the locks of other machines, so their
/// files must also have lain untouched for a month.
void remove_abandoned(const fs::path& folder) {
  const std::string own = own_prefix();
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with(prefix) || !name.ends_with(suffix)) continue;
    if (!name.starts_with(own) && (entry->last_write_time(error) > long_ago || error)) continue;
    const int descriptor = open(entry->path().c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (lock_file(descriptor, F_OFD_SETLK, F_RDLCK)) unlink(entry->path().c_str());
    close(descriptor);
  }
}

[[noreturn]] void fail_to_write(const fs::path& file) {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot write \"" + file.string() + '"');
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
  target_ = fs::weakly_canonical(fs::absolute(target, error), error);
  if (error) throw refusal(error.message());
  if (fs::exists(target_, error)) {
    if (!fs::is_regular_file(target_, error)) throw refusal("it is a folder or a device, not a file");
    for (const fs::path& input : inputs) {
      if (fs::equivalent(input, target_, error)) throw refusal("this run reads that file. Choose another name");
    }
    if (access(target_.c_str(), W_OK) != 0) throw refusal(std::generic_category().message(errno));
  }

  remove_abandoned(target_.parent_path());
  const std::lock_guard lock(registry().mutex);
  while (descriptor_ < 0) {
    temporary_ = target_.parent_path() / fmt::format("{}{:08x}{}", own_prefix(), std::random_device{}(), suffix);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
      throw refusal(errno == ENOENT ? "its folder does not exist" : std::generic_category().message(errno));
    }
    // Where this fails, it fails for whoever would remove the file too.
    lock_file(descriptor_, F_OFD_SETLKW, F_WRLCK);
    // Until it was locked, another process could take it for abandoned.
    if (!fs::exists(temporary_, error) && !error) close(std::exchange(descriptor_, -1));
  }
  // A private result stays private.
  if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
    fs::permissions(temporary_, old.permissions() | fs::perms::owner_read | fs::perms::owner_write, error);
  }
  registry().temporaries.insert(temporary_.string());
}

StagedFile::~StagedFile() {
  const std::lock_guard lock(registry().mutex);
  if (registry().temporaries.erase(temporary_.native()) > 0) unlink(temporary_.c_str());
  close(descriptor_);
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
  if (!stream) fail_to_write(target_);
}

void StagedFile::commit(std::initializer_list<StagedFile*> files) {
  // An older file gives way only to one that is on the disk: the machine may stop, or only now find the disk full.
  for (const StagedFile* file : files) {
    if (fs::exists(file->target_) && fsync(file->descriptor_) != 0 && errno != EINVAL) fail_to_write(file->target_);
  }
  const std::lock_guard lock(registry().mutex);
  for (const StagedFile* file : files) {
    if (std::rename(file->temporary_.c_str(), file->target_.c_str()) != 0) fail_to_write(file->target_);
    registry().temporaries.erase(file->temporary_.native());
  }
}

void StagedFile::abandon_all() {
  registry().mutex.lock();
  for (const std::string& temporary : registry().temporaries) unlink(temporary.c_str());
}

}  // namespace neutral::io
