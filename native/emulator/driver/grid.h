// Runs a kernel's grid: the blocks in a random order, and each thread as a fiber.
#pragma once

#include "driver/access.h"
#include "kernel/abi.h"

namespace emulator {

struct Grid {
  const Image* image;
  Region* shared;
  const Kernel* kernel;
  const char* const* arguments;
  uint3 blocks;
  uint3 threads;
};

void RunGrid(const Grid& grid);

// Checks a load or store by the running thread.
void TouchFromKernel(const void* address, size_t bytes, Access access);

}  // namespace emulator
