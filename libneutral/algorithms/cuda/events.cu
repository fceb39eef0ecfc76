#include "algorithms/cuda/entry.cuh"
#include "algorithms/cuda/kernels/events.h"

namespace neutral::core::gpu {

template const void* entry<Pass<2, Preset::any, Stage::find_events>>();
template const void* entry<Pass<2, Preset::any, Stage::cross_facets>>();
template const void* entry<Pass<2, Preset::any, Stage::collide>>();
template const void* entry<Pass<2, Preset::any, Stage::reach_census>>();
template const void* entry<Follow<2, Preset::any>>();
template const void* entry<FollowBlocks<2, Preset::any>>();
template const void* entry<Pass<3, Preset::any, Stage::find_events>>();
template const void* entry<Pass<3, Preset::any, Stage::cross_facets>>();
template const void* entry<Pass<3, Preset::any, Stage::collide>>();
template const void* entry<Pass<3, Preset::any, Stage::reach_census>>();
template const void* entry<Follow<3, Preset::any>>();
template const void* entry<FollowBlocks<3, Preset::any>>();

}  // namespace neutral::core::gpu
