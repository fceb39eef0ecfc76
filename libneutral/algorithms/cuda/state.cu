#include "algorithms/cuda/entry.cuh"
#include "algorithms/cuda/kernels/banking.h"
#include "algorithms/cuda/kernels/cells.h"
#include "algorithms/cuda/kernels/tallies.h"

namespace neutral::core::gpu {

template const void* entry<StartWave>();
template const void* entry<Collect>();
template const void* entry<ControlPopulation>();
template const void* entry<TotalSums>();
template const void* entry<CheckCells<NewDensity>>();
template const void* entry<CheckCells<NewMaterials>>();
template const void* entry<CheckCells<NewMixture>>();
template const void* entry<FillCells<NewDensity>>();
template const void* entry<FillCells<NewMaterials>>();
template const void* entry<FillCells<NewMixture>>();
template const void* entry<PackCells>();
template const void* entry<Survey>();
template const void* entry<SurveyCubes>();
template const void* entry<MergeScratch>();
template const void* entry<CloseStep>();
template const void* entry<ReadTally>();
template const void* entry<AddArrays>();
template const void* entry<AddDeposition>();

}  // namespace neutral::core::gpu
