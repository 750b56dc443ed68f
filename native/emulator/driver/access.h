// Checks every access to memory: inside an allocation, written before it is read, and in no race.
//
// Each word remembers its last writer and one reader. Two accesses race if one writes and nothing
// orders them, whichever happened to run first; so a race is found even if the answer was right.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace emulator {

// Time is counted in epochs. A new one starts with each operation, block and barrier. A clock
// holds, for each stream's track, the last epoch that is known to be over.
using Clock = std::vector<uint64_t>;
void Merge(Clock& into, const Clock& other);

constexpr int kTracks = 1024;

struct Stamp {
  uint64_t bytes : 4;    // which bytes of the word were touched
  uint64_t written : 4;  // in a writer's stamp: which have ever been written
  uint64_t thread : 10;
  uint64_t track : 10;
  uint64_t epoch : 36;
};

struct Word {
  Stamp writer;
  Stamp reader;
};

// A range of memory with a history.
struct Region {
  // calloc leaves the pages of a large, little-used history untouched.
  Region(uintptr_t begin, size_t bytes)
      : begin(begin),
        bytes(bytes),
        words(static_cast<Word*>(calloc(bytes / 4 + 1, sizeof(Word)))) {}
  Region(const Region&) = delete;
  ~Region() { free(words); }

  uintptr_t begin;
  size_t bytes;
  Word* words;
  bool pinned = false;  // the host writes these unseen, so they always count as written
};

void AddRegion(Region* region);
void RemoveRegion(Region* region);

// The allocation that holds the whole range, or null.
Region* RegionOf(uintptr_t address, size_t bytes);

// Says who makes the accesses that follow. An operation ends by moving its clock past them.
void BeginOperation(const Clock& after, int track);
void EndOperation(Clock& clock);
void BeginBlock();
void PassBarrier();
void SwitchThread(int thread);

enum class Access { kRead, kWrite };

void Touch(uintptr_t address, size_t bytes, Access access);
void TouchShared(Region& shared, uintptr_t address, size_t bytes, Access access);

}  // namespace emulator
