#pragma once

// Code that computes on particles is compiled once for each instruction set, and chosen at run time.
//
// Every such unit is built with the baseline's flags. Only what stands between NEUTRAL_TARGET_BEGIN and
// NEUTRAL_TARGET_END gets the wider instructions, and it has a namespace of its own. So the linker can never pick a
// wide copy of a shared inline function for an older CPU. Include headers before NEUTRAL_TARGET_BEGIN, never after.

#ifdef NEUTRAL_HIGHWAY
#include <hwy/highway.h>
#define NEUTRAL_TARGET_BEGIN \
  HWY_BEFORE_NAMESPACE();    \
  namespace neutral::core {  \
  inline namespace HWY_NAMESPACE {
#define NEUTRAL_TARGET_END \
  }                        \
  }                        \
  HWY_AFTER_NAMESPACE();
#else
#define NEUTRAL_TARGET_BEGIN \
  namespace neutral::core {  \
  inline namespace baseline {
#define NEUTRAL_TARGET_END \
  }                        \
  }
#endif

/// Marks a function that serves a CPU thread, a SIMD pack and a CUDA thread alike.
#ifdef __CUDACC__
#define NEUTRAL_INLINE __host__ __device__ __forceinline__
#else
#define NEUTRAL_INLINE [[gnu::always_inline]] inline
#endif

/// The same for a long function that many places call: they share one copy of it.
#ifdef __CUDACC__
#define NEUTRAL_SHARED __host__ __device__ __noinline__ inline
#else
#define NEUTRAL_SHARED [[gnu::noinline]] inline
#endif

#define NEUTRAL_LAMBDA __attribute__((always_inline))

/// Marks a large function of a view. A GPU must inline it to keep the particle in registers; a CPU need not.
#ifdef __CUDACC__
#define NEUTRAL_LARGE NEUTRAL_INLINE
#else
#define NEUTRAL_LARGE [[gnu::noinline]]
#endif

#if defined(__CUDA_ARCH__) || (defined(__clang__) && !defined(__CUDACC__))
#define NEUTRAL_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define NEUTRAL_UNROLL
#else
#define NEUTRAL_UNROLL _Pragma("GCC unroll 32")
#endif
