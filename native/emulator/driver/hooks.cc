// Kernels are compiled with g++'s sanitizers, but linked to these hooks and not to their runtimes.
#include "driver/device.h"
#include "driver/grid.h"

namespace emulator {
namespace {

// Every undefined-behaviour hook's first argument begins with this.
struct SourceLine {
  const char* file;
  unsigned line;
};

[[noreturn]] void FailAt(const SourceLine* where, CUresult status, const char* what) {
  Fail(status, "%s:%u: %s", where->file, where->line, what);
}

}  // namespace

extern "C" {

void __tsan_init() {}

#define ACCESS_HOOKS(bytes)                                  \
  [[gnu::flatten]] void __tsan_read##bytes(void* address) {  \
    TouchFromKernel(address, bytes, Access::kRead);          \
  }                                                          \
  [[gnu::flatten]] void __tsan_write##bytes(void* address) { \
    TouchFromKernel(address, bytes, Access::kWrite);         \
  }
ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

void __tsan_read_range(void* address, long bytes) {
  TouchFromKernel(address, bytes, Access::kRead);
}

void __tsan_write_range(void* address, long bytes) {
  TouchFromKernel(address, bytes, Access::kWrite);
}

void __ubsan_handle_type_mismatch_v1(void* where, void*) {
  FailAt(static_cast<SourceLine*>(where), CUDA_ERROR_MISALIGNED_ADDRESS, "a misaligned access");
}

#define UNDEFINED_HOOK(name, what)                                           \
  void __ubsan_handle_##name(void* where, ...) {                             \
    FailAt(static_cast<SourceLine*>(where), CUDA_ERROR_LAUNCH_FAILED, what); \
  }
UNDEFINED_HOOK(out_of_bounds, "an index is outside its array")
UNDEFINED_HOOK(add_overflow, "a signed sum overflows")
UNDEFINED_HOOK(sub_overflow, "a signed difference overflows")
UNDEFINED_HOOK(negate_overflow, "a signed negation overflows")
UNDEFINED_HOOK(mul_overflow, "a signed product overflows")
UNDEFINED_HOOK(divrem_overflow, "an integer division is undefined")
UNDEFINED_HOOK(float_cast_overflow, "a conversion is out of range, where a GPU and a CPU differ")

}  // extern "C"
}  // namespace emulator
