#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <system_error>

namespace neutral::core::checkpoint {

/// A file that several ranks may work on, each at its own place. Failures are thrown as std::system_error.
class File {
 public:
  File(const std::filesystem::path& path, int flags) : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) throw_errno();
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  void write(std::span<const std::byte> bytes, std::int64_t& at) const {
    while (!bytes.empty()) {
      const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), at);
      if (written < 0 && errno == EINTR) continue;
      if (written < 0) throw_errno();
      bytes = bytes.subspan(written);
      at += written;
    }
  }
  void sync() const {
    if (fsync(descriptor_) != 0) throw_errno();
  }
  /// Only the pages that are looked at are read, so a rank reads little more than the pieces that it needs.
  [[nodiscard]] std::shared_ptr<const std::byte> map(std::size_t size) const {
    void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    if (memory == MAP_FAILED) throw_errno();
    return {static_cast<const std::byte*>(memory),
            [memory, size](const std::byte* /*first*/) { munmap(memory, size); }};
  }

 private:
  [[noreturn]] static void throw_errno() { throw std::system_error(errno, std::generic_category()); }

  int descriptor_;
};

}  // namespace neutral::core::checkpoint
