#include "coupled/kernels.h"
#include "fields/kernels.cuh"

NEUTRAL_FOR_EACH_KERNEL(neutral::coupled::FindTemperature)
NEUTRAL_FOR_EACH_KERNEL(neutral::coupled::Warm)
NEUTRAL_REDUCE_KERNEL(neutral::fields::Sum, neutral::coupled::Integrand)
