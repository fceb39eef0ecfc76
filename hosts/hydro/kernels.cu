#include "hydro/kernels.h"
#include "hydro/sweep_gpu.cuh"

NEUTRAL_GPU_BODY(neutral::hydro::SweepOnGpu<false>)
NEUTRAL_GPU_BODY(neutral::hydro::SweepOnGpu<true>)

NEUTRAL_FOR_EACH_KERNEL(neutral::hydro::PlaceMaterial)
NEUTRAL_FOR_EACH_KERNEL(neutral::hydro::CompleteState)
NEUTRAL_FOR_EACH_KERNEL(neutral::hydro::AddEnergy)
NEUTRAL_FOR_EACH_KERNEL(neutral::hydro::GetQuantity)
NEUTRAL_FOR_EACH_KERNEL(neutral::hydro::GetMaterialQuantity)
NEUTRAL_REDUCE_KERNEL(neutral::fields::Greatest, neutral::hydro::Survey)
NEUTRAL_REDUCE_KERNEL(neutral::fields::Greatest, neutral::hydro::Flatten)
NEUTRAL_REDUCE_KERNEL(neutral::fields::Sum, neutral::hydro::SumEnergies)
NEUTRAL_REDUCE_KERNEL(neutral::fields::Sum, neutral::hydro::Integrate)
NEUTRAL_REDUCE_KERNEL(neutral::fields::Sum, neutral::hydro::SumOutflow)
