#include "algorithms/cuda/entry.cuh"
#include "algorithms/cuda/kernels/fly.h"

namespace neutral::core::gpu {

template const void* entry<Fly<2, Preset::any>>();
template const void* entry<Fly<3, Preset::any>>();
template const void* entry<Fly<2, Preset::evaluated>>();
template const void* entry<Fly<3, Preset::evaluated>>();

}  // namespace neutral::core::gpu
