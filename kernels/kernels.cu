// The CUDA engine's one translation unit. NVRTC compiles it for the card at hand, with no CUDA
// headers. The reference engine defines each result; Kernel.java lists each parameter list.
#include "anneal.cuh"
#include "ascend.cuh"
#include "rows.cuh"
#include "step.cuh"
#include "update.cuh"
