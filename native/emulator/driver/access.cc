#include "driver/access.h"

#include <algorithm>
#include <map>

#include "driver/device.h"
#include "kernel/abi.h"

namespace emulator {
namespace {

auto& regions = *new std::map<uintptr_t, Region*>;
Region* recent_regions[1024];  // by bits 16 to 25 of an address

// The thread that is running now. A copy or a product is one block of one thread.
struct {
  uint64_t after[kTracks];
  uint64_t operation_epoch;
  uint64_t block_epoch;
  Stamp stamp;
} actor;

// Whether the earlier access is sure to be over before the actor's, on a GPU too.
inline bool Ordered(Stamp earlier) {
  if (earlier.epoch < actor.operation_epoch) return earlier.epoch <= actor.after[earlier.track];
  if (earlier.epoch < actor.block_epoch) return false;
  return earlier.epoch < actor.stamp.epoch || earlier.thread == actor.stamp.thread;
}

const char* Verb(Access access) { return access == Access::kRead ? "read" : "write"; }

[[noreturn, gnu::cold]] void FailRace(const Region& region, size_t word, Access access, Stamp other,
                                      Access other_access) {
  const char* party = other.epoch < actor.operation_epoch ? "work on another stream or branch"
                      : other.epoch < actor.block_epoch   ? "another block"
                                                          : "another thread, with no barrier";
  Fail(CUDA_ERROR_LAUNCH_FAILED, "race: a %s at byte %zu of %zu is not ordered with a %s by %s",
       Verb(access), 4 * word, region.bytes, Verb(other_access), party);
}

[[noreturn, gnu::cold]] void FailOutside(uintptr_t address, size_t bytes, Access access) {
  auto next = regions.upper_bound(address);
  const Region* near = next == regions.begin() ? nullptr : std::prev(next)->second;
  if (near != nullptr && address - near->begin < near->bytes + 0x8000) {
    Fail(CUDA_ERROR_ILLEGAL_ADDRESS,
         "a %s of %zu bytes at byte %zu is outside an allocation of %zu", Verb(access), bytes,
         address - near->begin, near->bytes);
  }
  Fail(CUDA_ERROR_ILLEGAL_ADDRESS, "a %s of %zu bytes at %#zx is outside every allocation",
       Verb(access), bytes, address);
}

[[gnu::always_inline]] inline void TouchWord(Region& region, size_t index, unsigned bytes,
                                             Access access) {
  Word& word = region.words[index];
  Stamp now = actor.stamp;
  now.bytes = bytes;
  if ((word.writer.bytes & bytes) != 0 && !Ordered(word.writer)) {
    FailRace(region, index, access, word.writer, Access::kWrite);
  }
  if (access == Access::kWrite) {
    if ((word.reader.bytes & bytes) != 0 && !Ordered(word.reader)) {
      FailRace(region, index, access, word.reader, Access::kRead);
    }
    now.written = word.writer.written | bytes;
    word.writer = now;
  } else if ((word.writer.written & bytes) != bytes && !region.pinned) {
    Fail(CUDA_ERROR_LAUNCH_FAILED, "a read at byte %zu of %zu finds memory that was never written",
         4 * index, region.bytes);
  } else if (Ordered(word.reader)) {
    word.reader = now;  // A reader that may still be running is the better witness, and stays.
  }
}

[[gnu::always_inline]] inline void TouchRange(Region& region, size_t offset, size_t bytes,
                                              Access access) {
  size_t end = offset + bytes;
  if ((offset | bytes) % 4 == 0) {
    for (size_t index = offset / 4; index < end / 4; index++) TouchWord(region, index, 15, access);
    return;
  }
  for (size_t next; offset < end; offset = next) {
    next = std::min(end, offset / 4 * 4 + 4);
    TouchWord(region, offset / 4, ((1 << (next - offset)) - 1) << offset % 4, access);
  }
}

inline bool Holds(const Region* region, uintptr_t address, size_t bytes) {
  return region != nullptr && bytes <= region->bytes &&
         address - region->begin <= region->bytes - bytes;
}

}  // namespace

void Merge(Clock& into, const Clock& other) {
  if (into.size() < other.size()) into.resize(other.size());
  for (size_t track = 0; track < other.size(); track++) {
    into[track] = std::max(into[track], other[track]);
  }
}

void AddRegion(Region* region) { regions[region->begin] = region; }

void RemoveRegion(Region* region) {
  regions.erase(region->begin);
  std::fill(std::begin(recent_regions), std::end(recent_regions), nullptr);
}

Region* RegionOf(uintptr_t address, size_t bytes) {
  Region*& recent = recent_regions[(address >> 16) % std::size(recent_regions)];
  if (Holds(recent, address, bytes)) return recent;
  auto next = regions.upper_bound(address);
  recent = next == regions.begin() ? nullptr : std::prev(next)->second;
  return Holds(recent, address, bytes) ? recent : nullptr;
}

void BeginOperation(const Clock& after, int track) {
  std::fill(std::copy(after.begin(), after.end(), actor.after), std::end(actor.after), 0);
  actor.stamp.track = track;
  actor.stamp.thread = 0;
  actor.operation_epoch = actor.block_epoch = ++actor.stamp.epoch;
}

void EndOperation(Clock& clock) {
  if (clock.size() <= actor.stamp.track) clock.resize(actor.stamp.track + 1);
  clock[actor.stamp.track] = actor.stamp.epoch;
}

void BeginBlock() { actor.block_epoch = ++actor.stamp.epoch; }

void PassBarrier() { ++actor.stamp.epoch; }

void SwitchThread(int thread) { actor.stamp.thread = thread; }

void Touch(uintptr_t address, size_t bytes, Access access) {
  Region* region = RegionOf(address, bytes);
  if (region == nullptr) FailOutside(address, bytes, access);
  TouchRange(*region, address - region->begin, bytes, access);
}

void TouchShared(Region& shared, uintptr_t address, size_t bytes, Access access) {
  if (!Holds(&shared, address, bytes)) FailOutside(address, bytes, access);
  size_t offset = address - shared.begin;
  for (size_t index = offset / 4; index < (offset + bytes + 3) / 4; index++) {
    // Shared memory starts anew with each block.
    if (shared.words[index].writer.epoch < actor.block_epoch) shared.words[index] = Word{};
  }
  TouchRange(shared, offset, bytes, access);
}

void CheckReadOnly(const void* pointer) {
  auto address = reinterpret_cast<uintptr_t>(pointer);
  const Region* region = RegionOf(address, 1);
  if (region == nullptr) FailOutside(address, 1, Access::kRead);
  if (region->words[(address - region->begin) / 4].writer.epoch >= actor.operation_epoch) {
    Fail(CUDA_ERROR_LAUNCH_FAILED, "__ldg reads what this kernel wrote, and may find it stale");
  }
}

}  // namespace emulator
