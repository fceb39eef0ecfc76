#include "algorithms/cuda/entry.cuh"
#include "algorithms/cuda/kernels/events.h"

namespace neutral::core::gpu {

template const void* entry<Pass<2, Preset::tables, Stage::find_events>>();
template const void* entry<Pass<2, Preset::tables, Stage::cross_facets>>();
template const void* entry<Pass<2, Preset::tables, Stage::collide>>();
template const void* entry<Pass<2, Preset::tables, Stage::reach_census>>();
template const void* entry<Follow<2, Preset::tables>>();
template const void* entry<FollowBlocks<2, Preset::tables>>();
template const void* entry<Pass<3, Preset::tables, Stage::find_events>>();
template const void* entry<Pass<3, Preset::tables, Stage::cross_facets>>();
template const void* entry<Pass<3, Preset::tables, Stage::collide>>();
template const void* entry<Pass<3, Preset::tables, Stage::reach_census>>();
template const void* entry<Follow<3, Preset::tables>>();
template const void* entry<FollowBlocks<3, Preset::tables>>();

}  // namespace neutral::core::gpu
