#include "algorithms/cuda/entry.cuh"
#include "algorithms/cuda/kernels/column_scores.h"
#include "algorithms/cuda/kernels/tile_scores.h"

namespace neutral::core::gpu {

template const void* entry<BinPieces<2>>();
template const void* entry<BinPieces<3>>();
template const void* entry<ScoreTiles<2, false>>();
template const void* entry<ScoreTiles<3, false>>();
template const void* entry<ScoreTiles<3, true>>();
template const void* entry<ScoreColumns>();

}  // namespace neutral::core::gpu
