// The CUDA engine's one translation unit. NVRTC compiles it for the card at hand, with no CUDA
// headers. The reference engine defines each result; Kernel.java lists each parameter list.
// KernelSource.java puts a definition of DBM_TENSOR_CORES, as 0 or 1, before it.
#include "anneal.cuh"
#include "ascend.cuh"
#include "cells.cuh"
#include "limbs.cuh"
#include "rows.cuh"
#include "step.cuh"
#include "update.cuh"
