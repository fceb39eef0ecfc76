#include "shortage.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>
#include <utility>

namespace neutral::test {
namespace {

std::atomic<bool> short_of_memory = false;
std::atomic<Shortage> kind_now = Shortage::once;
std::atomic<std::int64_t> left = 0;
thread_local int spared_depth = 0;

bool fails(bool large) {
  if (!short_of_memory || spared_depth > 0 || (kind_now == Shortage::large_only && !large)) return false;
  const std::int64_t after = --left;
  return kind_now == Shortage::lasting ? after <= 0 : after == 0;
}

void* allocate(std::size_t bytes, std::align_val_t alignment) noexcept {
  void* memory = nullptr;
  const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t));
  return fails(false) || posix_memalign(&memory, boundary, std::max<std::size_t>(bytes, 1)) != 0 ? nullptr : memory;
}

void* allocate_or_throw(std::size_t bytes, std::align_val_t alignment) {
  if (void* memory = allocate(bytes, alignment)) return memory;
  throw std::bad_alloc();
}

class SparedCommunicator final : public Communicator {
 public:
  explicit SparedCommunicator(std::shared_ptr<Communicator> inner) : inner_(std::move(inner)) {}

  [[nodiscard]] int rank() const override { return inner_->rank(); }
  [[nodiscard]] int size() const override { return inner_->size(); }
  [[nodiscard]] int rank_on_node() const override { return inner_->rank_on_node(); }
  [[nodiscard]] int size_on_node() const override { return inner_->size_on_node(); }

  void all_reduce(std::span<double> values, Reduction reduction) override {
    const Spared here;
    inner_->all_reduce(values, reduction);
  }
  void all_to_all(std::span<const std::int64_t> sent, std::span<std::int64_t> received) override {
    const Spared here;
    inner_->all_to_all(sent, received);
  }
  void transfer(std::span<const Send> sends, std::span<const Receive> receives) override {
    const Spared here;
    inner_->transfer(sends, receives);
  }

 private:
  std::shared_ptr<Communicator> inner_;
};

}  // namespace

void begin_shortage(Shortage kind, std::int64_t n) {
  kind_now = kind;
  left = n;
  short_of_memory = true;
}

bool end_shortage() {
  short_of_memory = false;
  return left <= 0;
}

Spared::Spared() { ++spared_depth; }
Spared::~Spared() { --spared_depth; }

std::shared_ptr<Communicator> spared(std::shared_ptr<Communicator> communicator) {
  return std::make_shared<SparedCommunicator>(std::move(communicator));
}

}  // namespace neutral::test

using neutral::test::allocate;
using neutral::test::allocate_or_throw;
using std::align_val_t;
using std::size_t;

// All forms that are in use, since a sanitizer has its own of each.
// NOLINTBEGIN
void* operator new(size_t bytes) { return allocate_or_throw(bytes, {}); }
void* operator new[](size_t bytes) { return allocate_or_throw(bytes, {}); }
void* operator new(size_t bytes, align_val_t alignment) { return allocate_or_throw(bytes, alignment); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return allocate(bytes, {}); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
void operator delete(void* memory, align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, size_t, align_val_t) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory, size_t) noexcept { std::free(memory); }

// The linker's --wrap=mmap gives these their meaning. What CUDA maps has other flags.
extern "C" void* __real_mmap(void* address, size_t bytes, int access, int flags, int file, off_t offset);
extern "C" void* __wrap_mmap(void* address, size_t bytes, int access, int flags, int file, off_t offset) {
  const bool array = flags == (MAP_PRIVATE | MAP_ANONYMOUS) && access == (PROT_READ | PROT_WRITE);
  return array && neutral::test::fails(true) ? MAP_FAILED : __real_mmap(address, bytes, access, flags, file, offset);
}
// NOLINTEND
