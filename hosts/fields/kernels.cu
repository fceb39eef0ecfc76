#include "fields/exchange_kernels.h"
#include "fields/kernels.cuh"

NEUTRAL_GPU_BODY(neutral::fields::detail::Finishing<neutral::fields::Sum>)
NEUTRAL_GPU_BODY(neutral::fields::detail::Finishing<neutral::fields::Least>)
NEUTRAL_GPU_BODY(neutral::fields::detail::Finishing<neutral::fields::Greatest>)

NEUTRAL_FOR_EACH_KERNEL(neutral::fields::Copy)
NEUTRAL_FOR_EACH_KERNEL(neutral::fields::Fill)
NEUTRAL_REDUCE_KERNEL(neutral::fields::Sum, neutral::fields::CountBad)
NEUTRAL_REDUCE_KERNEL(neutral::fields::Least, neutral::fields::NumberBad)
