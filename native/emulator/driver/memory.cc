// Device and pinned memory, copies and fills. No address is used twice, and gaps lie between
// allocations, so a stale or stray pointer never lands in another one.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "driver/access.h"
#include "driver/streams.h"

namespace emulator {
namespace {

constexpr size_t kArenaBytes = size_t{1} << 41;
constexpr size_t kGapBytes = size_t{17} << 16;
constexpr size_t kAlignment = 256;  // all that CUDA promises
constexpr size_t kPageBytes = 4096;

char* MapPages(void* at, size_t bytes, int protection) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at == nullptr ? 0 : MAP_FIXED);
  void* pages = mmap(at, bytes, protection, flags, -1, 0);
  if (pages == MAP_FAILED) Fail(CUDA_ERROR_OUT_OF_MEMORY, "the host cannot map %zu bytes", bytes);
  return static_cast<char*>(pages);
}

uintptr_t FreshAddress(size_t bytes) {
  static char* const arena = MapPages(nullptr, kArenaBytes, PROT_NONE);
  static size_t used = kGapBytes;
  if (used + bytes + kGapBytes > kArenaBytes)
    Fail(CUDA_ERROR_OUT_OF_MEMORY, "no addresses are left");
  char* pages = MapPages(arena + used, kAlignment + bytes, PROT_READ | PROT_WRITE);
  used += bytes / kPageBytes * kPageBytes + kGapBytes;
  return reinterpret_cast<uintptr_t>(pages + kAlignment);
}

auto& allocation_handles = *new std::map<uintptr_t, void*>;

struct Allocation : Resource {
  Allocation(size_t bytes, bool pinned) : region(FreshAddress(bytes), bytes) {
    if (region.words == nullptr) Fail(CUDA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    region.pinned = pinned;
    // The host's reads cannot be checked, so they find NaN until something is written.
    if (pinned) memset(reinterpret_cast<void*>(region.begin), 0xff, bytes);
    AddRegion(&region);
  }

  void Release() override {
    if (!region.pinned) context->allocated_bytes -= region.bytes;
    RemoveRegion(&region);
    allocation_handles.erase(region.begin);
    MapPages(reinterpret_cast<void*>(region.begin - kAlignment), kAlignment + region.bytes,
             PROT_NONE);
  }

  Region region;
};

const char* KindOf(bool pinned) { return pinned ? "pinned allocation" : "device allocation"; }

size_t FreeBytes() {
  size_t total = settings[kMemoryBytes];
  return total - std::min(total, Current().allocated_bytes);
}

uintptr_t Allocate(size_t bytes, bool pinned) {
  ForbidDuringCapture();
  if (bytes == 0) Fail(CUDA_ERROR_INVALID_VALUE, "an allocation of 0 bytes");
  counts[kAllocations]++;
  if (Due(kFailAllocation) || (!pinned && bytes > FreeBytes())) {
    throw Failure{CUDA_ERROR_OUT_OF_MEMORY, ""};
  }
  auto allocation = std::make_shared<Allocation>(bytes, pinned);
  if (!pinned) Current().allocated_bytes += bytes;
  allocation_handles[allocation->region.begin] = Register(allocation, KindOf(pinned));
  return allocation->region.begin;
}

void Free(uintptr_t address, bool pinned) {
  Drain();
  auto found = allocation_handles.find(address);
  if (found == allocation_handles.end()) {
    Fail(CUDA_ERROR_INVALID_VALUE, "%#zx is not the start of a live allocation", address);
  }
  Destroy(found->second, KindOf(pinned));
}

void RequireInside(uintptr_t address, size_t bytes, bool pinned) {
  const Region* region = RegionOf(address, bytes);
  if (region == nullptr || region->pinned != pinned) {
    Fail(CUDA_ERROR_INVALID_VALUE, "%zu bytes at %#zx are outside every %s", bytes, address,
         KindOf(pinned));
  }
}

uintptr_t AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

char* BytesAt(uintptr_t address) { return reinterpret_cast<char*>(address); }

void Copy(uintptr_t to, uintptr_t from, size_t bytes) {
  Touch(from, bytes, Access::kRead);
  Touch(to, bytes, Access::kWrite);
  memcpy(BytesAt(to), BytesAt(from), bytes);
}

template <class T>
void Fill(CUdeviceptr to, T value, size_t count, CUstream handle) {
  auto stream = FindStream(handle);
  RequireInside(to, count * sizeof(T), false);
  if (to % sizeof(T) != 0) Fail(CUDA_ERROR_INVALID_VALUE, "the address is misaligned");
  EnqueueAccess(*stream, "fill", [=] {
    Touch(to, count * sizeof(T), Access::kWrite);
    std::fill_n(reinterpret_cast<T*>(to), count, value);
  });
}

}  // namespace

extern "C" {

CUresult cuMemGetInfo_v2(size_t* free, size_t* total) {
  return Call("cuMemGetInfo", [&] {
    *free = FreeBytes();
    *total = settings[kMemoryBytes];
  });
}

CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t bytes) {
  return Call("cuMemAlloc", [&] { *address = Allocate(bytes, false); });
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  return Call("cuMemFree", [&] { Free(address, false); });
}

CUresult cuMemAllocHost_v2(void** pointer, size_t bytes) {
  return Call("cuMemAllocHost", [&] { *pointer = BytesAt(Allocate(bytes, true)); });
}

CUresult cuMemFreeHost(void* pointer) {
  return Call(__func__, [&] { Free(AddressOf(pointer), true); });
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void* from, size_t bytes, CUstream handle) {
  return Call("cuMemcpyHtoDAsync", [&] {
    auto stream = FindStream(handle);
    RequireInside(to, bytes, false);
    RequireInside(AddressOf(from), bytes, true);
    // A graph reads its source anew at each launch.
    std::string promised(static_cast<const char*>(from), stream->captured.Capturing() ? 0 : bytes);
    EnqueueAccess(*stream, "upload", [=] {
      counts[kUploads]++;
      Copy(to, AddressOf(from), bytes);
      if (memcmp(from, promised.data(), promised.size()) != 0) {
        Fail(CUDA_ERROR_LAUNCH_FAILED, "the host changed the source before waiting for the copy");
      }
    });
  });
}

CUresult cuMemcpyDtoHAsync_v2(void* to, CUdeviceptr from, size_t bytes, CUstream handle) {
  return Call("cuMemcpyDtoHAsync", [&] {
    auto stream = FindStream(handle);
    RequireInside(AddressOf(to), bytes, true);
    RequireInside(from, bytes, false);
    EnqueueAccess(*stream, "download", [=] {
      counts[kDownloads]++;
      Copy(AddressOf(to), from, bytes);
    });
  });
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream handle) {
  return Call("cuMemcpyDtoDAsync", [&] {
    auto stream = FindStream(handle);
    RequireInside(to, bytes, false);
    RequireInside(from, bytes, false);
    if (to < from + bytes && from < to + bytes)
      Fail(CUDA_ERROR_INVALID_VALUE, "the ranges overlap");
    EnqueueAccess(*stream, "copy", [=] { Copy(to, from, bytes); });
  });
}

// It may return once the source is staged, and only the legacy stream waits for the rest.
CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void* from, size_t bytes) {
  return Call("cuMemcpyHtoD", [&] {
    Synchronize(*FindStream(nullptr));
    RequireInside(to, bytes, false);
    std::string staged(static_cast<const char*>(from), bytes);
    EnqueueAccess(*FindStream(nullptr), "upload", [=] {
      counts[kUploads]++;
      Touch(to, bytes, Access::kWrite);
      staged.copy(BytesAt(to), bytes);
    });
  });
}

CUresult cuMemcpyDtoH_v2(void* to, CUdeviceptr from, size_t bytes) {
  return Call("cuMemcpyDtoH", [&] {
    ForbidDuringCapture();
    RequireInside(from, bytes, false);
    EnqueueAccess(*FindStream(nullptr), "download", [=] {
      counts[kDownloads]++;
      Touch(from, bytes, Access::kRead);
      memcpy(to, BytesAt(from), bytes);
    });
    Synchronize(*FindStream(nullptr));
  });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream handle) {
  return Call(__func__, [&] { Fill(to, value, count, handle); });
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream handle) {
  return Call(__func__, [&] { Fill(to, value, count, handle); });
}

}  // extern "C"
}  // namespace emulator
