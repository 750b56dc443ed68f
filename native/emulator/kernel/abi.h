// What a compiled module and the stand-in driver know of each other.
#pragma once

struct uint3 {
  unsigned x, y, z;
};

namespace emulator {

struct Kernel {
  const char* name;
  int max_threads;
  int parameters;
  const unsigned* widths;  // in bytes
  void (*invoke)(const char* const* arguments);
};

// A module's one exported symbol, `emulator_module`.
struct Image {
  const Kernel* kernels;  // ends with a null name
  const char* begin;      // from here to `shared`: code and constants
  const char* shared;     // the module's .bss, which holds just its __shared__ variables
  const char* end;
};

// These do not change during a thread's life.
[[gnu::const]] uint3 ThreadIndex();
[[gnu::const]] uint3 BlockIndex();
[[gnu::const]] uint3 BlockSize();
[[gnu::const]] uint3 GridSize();
[[gnu::const]] int Lane();

void Barrier(int line);
unsigned long long Shuffle(unsigned mask, unsigned long long value, int source_lane);
void CheckReadOnly(const void* address);

}  // namespace emulator
