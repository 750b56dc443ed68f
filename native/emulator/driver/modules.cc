// Modules and launches. The stand-in NVRTC's "cubin" names a target and a shared library.
#include <dlfcn.h>

#include <cstdio>
#include <cstring>
#include <set>

#include "driver/grid.h"
#include "driver/streams.h"

namespace emulator {
namespace {

struct Module : Resource {
  static constexpr const char* kKind = "module";

  explicit Module(const Image* image)
      : image(image),
        shared(reinterpret_cast<uintptr_t>(image->shared), image->end - image->shared) {
    for (const Kernel* kernel = image->kernels; kernel->name; kernel++) idle.insert(kernel);
    counts[kIdleKernels] += idle.size();
  }

  const Image* image;
  Region shared;
  std::set<const Kernel*> idle;
};

// A function is not destroyed by the program, so it has no place among the registered handles.
struct Function {
  CUmodule module;
  const Kernel* kernel;
};
auto& functions = *new std::vector<Function>;

const Image* LoadImage(const char* text) {
  char form[16];
  int target;
  int path_start = 0;
  sscanf(text, "emulated %15[a-z]_%d %n", form, &target, &path_start);
  if (path_start == 0) Fail(CUDA_ERROR_INVALID_IMAGE, "not the stand-in NVRTC's output");
  bool cubin = strcmp(form, "sm") == 0;
  if (target > Capability() || (cubin && target / 10 != Capability() / 10)) {
    Fail(CUDA_ERROR_NO_BINARY_FOR_GPU, "%s_%d does not run on sm_%d", form, target, Capability());
  }
  void* library = dlopen(text + path_start, RTLD_NOW);
  if (library == nullptr) Fail(CUDA_ERROR_INVALID_IMAGE, "%s", dlerror());
  return static_cast<const Image*>(dlsym(library, "emulator_module"));
}

void CheckLimits(const Kernel& kernel, uint3 blocks, uint3 threads) {
  auto within = [](size_t size, size_t limit) { return size >= 1 && size <= limit; };
  if (!within(blocks.x, INT32_MAX) || !within(blocks.y, 65535) || !within(blocks.z, 65535)) {
    Fail(CUDA_ERROR_INVALID_VALUE, "%s: a grid of %u x %u x %u blocks is beyond the limits",
         kernel.name, blocks.x, blocks.y, blocks.z);
  }
  if (!within(threads.x, 1024) || !within(threads.y, 1024) || !within(threads.z, 64) ||
      !within(threads.x * threads.y * threads.z, std::min(kernel.max_threads, 1024))) {
    Fail(CUDA_ERROR_INVALID_VALUE, "%s: a block of %u x %u x %u threads is beyond the limits",
         kernel.name, threads.x, threads.y, threads.z);
  }
}

// Like the driver, this sees only where each argument starts, not how many or how wide they are.
std::vector<std::vector<char>> Freeze(const Kernel& kernel, void** arguments) {
  std::vector<std::vector<char>> frozen;
  for (int i = 0; i < kernel.parameters; i++) {
    if (arguments == nullptr || arguments[i] == nullptr) {
      Fail(CUDA_ERROR_INVALID_VALUE, "%s: argument %d is missing", kernel.name, i + 1);
    }
    const char* bytes = static_cast<const char*>(arguments[i]);
    frozen.emplace_back(bytes, bytes + kernel.widths[i]);
  }
  return frozen;
}

void Launch(const Function& function, uint3 blocks, uint3 threads, Stream& stream,
            void** arguments) {
  auto module = Find<Module>(function.module);
  const Kernel* kernel = function.kernel;
  CheckLimits(*kernel, blocks, threads);
  if (Due(kRefuseLaunch)) {
    if (stream.captured.Capturing()) stream.captured.capture->invalid = true;
    throw Failure{CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, ""};
  }
  if (!stream.captured.Capturing()) counts[kDirectLaunches]++;
  std::string name = kernel->name + ("<<<" + std::to_string(blocks.x * blocks.y * blocks.z)) +
                     ", " + std::to_string(threads.x * threads.y * threads.z) + ">>>";
  EnqueueAccess(stream, name, [=, frozen = Freeze(*kernel, arguments)] {
    if (module->destroyed) Fail(CUDA_ERROR_LAUNCH_FAILED, "its module has been unloaded");
    if (Due(kFailLaunch)) throw Failure{CUDA_ERROR_LAUNCH_FAILED, ""};
    counts[kKernelsRun]++;
    counts[kIdleKernels] -= module->idle.erase(kernel);
    std::vector<const char*> starts;
    for (const auto& argument : frozen) starts.push_back(argument.data());
    RunGrid({module->image, &module->shared, kernel, starts.data(), blocks, threads});
  });
}

}  // namespace

extern "C" {

CUresult cuModuleLoadData(CUmodule* handle, const void* image) {
  return Call(__func__, [&] {
    ForbidDuringCapture();
    Create(handle, std::make_shared<Module>(LoadImage(static_cast<const char*>(image))));
  });
}

CUresult cuModuleUnload(CUmodule handle) {
  return Call(__func__, [&] {
    Drain();
    Destroy(handle, Module::kKind);
  });
}

CUresult cuModuleGetFunction(CUfunction* handle, CUmodule module, const char* name) {
  return Call(__func__, [&] {
    const Kernel* kernel = Find<Module>(module)->image->kernels;
    while (kernel->name != nullptr && strcmp(kernel->name, name) != 0) kernel++;
    if (kernel->name == nullptr) Fail(CUDA_ERROR_NOT_FOUND, "no extern \"C\" kernel is %s", name);
    functions.push_back({module, kernel});
    *handle = reinterpret_cast<CUfunction>(functions.size());
  });
}

CUresult cuLaunchKernel(CUfunction handle, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                        unsigned threads_x, unsigned threads_y, unsigned threads_z,
                        unsigned shared_bytes, CUstream stream, void** arguments, void** extra) {
  return Call(__func__, [&] {
    size_t index = reinterpret_cast<size_t>(handle) - 1;
    if (index >= functions.size()) Fail(CUDA_ERROR_INVALID_HANDLE, "%p is not a function", handle);
    if (shared_bytes != 0 || extra != nullptr) {
      Fail(CUDA_ERROR_NOT_SUPPORTED, "dynamic shared memory and `extra` are not emulated");
    }
    Launch(functions[index], {blocks_x, blocks_y, blocks_z}, {threads_x, threads_y, threads_z},
           *FindStream(stream), arguments);
  });
}

}  // extern "C"
}  // namespace emulator
