// Takes the place of gpu.cpp in a build without CUDA, where no executor is on a GPU.

#include "fields/gpu.h"
#include "neutral/error.h"

namespace neutral::fields::gpu {

Found find() { return {0, "this build has no CUDA, which needs nvcc and -DNEUTRAL_CUDA=ON"}; }

Block allocate(int /*device*/, std::size_t /*bytes*/) { throw RunError(find().why_none); }
void clear(int /*device*/, void* /*memory*/, std::size_t /*bytes*/) { throw RunError(find().why_none); }
bool reaches(int /*device*/, const void* /*memory*/) { return false; }
void copy(int /*device*/, void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) {
  throw RunError(find().why_none);
}
void wait(int /*device*/) { throw RunError(find().why_none); }

}  // namespace neutral::fields::gpu
