#include "support/buffer.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace neutral::core {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::align_val_t cache_line{64};

}  // namespace

void ReleasePages::operator()(void* memory) const noexcept {
  if (bytes < huge_page) {
    ::operator delete(memory, cache_line);
  } else {
    munmap(memory, bytes);
  }
}

std::unique_ptr<void, ReleasePages> allocate_pages(std::size_t bytes) {
  if (bytes < huge_page) return {std::memset(::operator new(bytes, cache_line), 0, bytes), {bytes}};
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);  // only advice: small pages serve too
#endif
  return {memory, {bytes}};
}

}  // namespace neutral::core
