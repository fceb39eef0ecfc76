#include "algorithms/cuda/entry.cuh"
#include "algorithms/cuda/kernels/fly.h"

namespace neutral::core::gpu {

template const void* entry<Fly<2, Preset::tables>>();
template const void* entry<Fly<3, Preset::tables>>();
template const void* entry<Fly<2, Preset::miniapp>>();

}  // namespace neutral::core::gpu
