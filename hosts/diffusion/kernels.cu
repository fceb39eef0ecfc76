#include "diffusion/kernels/cycle.h"
#include "diffusion/kernels/heat.h"
#include "diffusion/kernels/krylov.h"
#include "fields/kernels.cuh"

#define EACH(...) NEUTRAL_FOR_EACH_KERNEL(neutral::diffusion::__VA_ARGS__)
#define SUM(...) NEUTRAL_REDUCE_KERNEL(neutral::fields::Sum, neutral::diffusion::__VA_ARGS__)
#define BOTH(LOOP, Kernel) LOOP(Kernel<false>) LOOP(Kernel<true>)

// clang-format off
BOTH(SUM, Invert) BOTH(SUM, PlaceNodes) BOTH(EACH, Weigh) BOTH(EACH, JoinNodes) BOTH(EACH, Lump)
EACH(Start) BOTH(EACH, Sweep) BOTH(EACH, RedResidual) BOTH(EACH, Restrict) BOTH(EACH, Interpolate)
SUM(Dot) EACH(Turn) BOTH(SUM, Multiply) SUM(Descend)
EACH(Import) EACH(Export) EACH(Conduct) BOTH(EACH, Load) EACH(LoadWall) EACH(Commit)
SUM(Guess) SUM(Balance) SUM(WallFlow) SUM(Heat)
NEUTRAL_REDUCE_KERNEL(neutral::fields::Greatest, neutral::diffusion::Survey)
    // clang-format on
