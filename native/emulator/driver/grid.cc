#include "driver/grid.h"

#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "driver/device.h"

// Saves the callee-saved registers and the stack pointer, and resumes another stack. Unlike
// swapcontext, it makes no system call. JCuda's natives exist only for x86-64.
extern "C" [[gnu::visibility("hidden")]] void SwitchStack(void** save, void* resume);
asm(R"(
  .pushsection .text
SwitchStack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .popsection
)");

namespace emulator {
namespace {

constexpr int kMaxThreads = 1024;
constexpr int kWarpSize = 32;
constexpr size_t kStackBytes =
    64 * 1024 + 320;  // not a power of two, to spread them over the cache
alignas(16) char stacks[kMaxThreads][kStackBytes];

struct Thread {
  uint3 index;
  void* stack_pointer;
  unsigned mask;  // of the shuffle that it waits in
  int source_lane;
  unsigned long long offered;
  unsigned long long received;
};

// The block that is running.
struct {
  Grid grid;
  uint3 index;
  int size;
  Thread threads[kMaxThreads];
  int running;
  std::vector<int> unstarted;
  std::vector<int> ready;
  std::vector<int> at_barrier;
  int barrier_line;
  unsigned shuffling[kMaxThreads / kWarpSize];  // each warp's waiting lanes
  int finished;
  void* scheduler;
  std::optional<Failure> failure;
} block;

uint3 Unflatten(size_t index, uint3 size) {
  if (size.y == 1 && size.z == 1) return {unsigned(index), 0, 0};
  return {unsigned(index % size.x), unsigned(index / size.x % size.y),
          unsigned(index / size.x / size.y)};
}

// Visits 0 to count - 1 from a random start, in strides coprime to the count.
template <class Visit>
void Scatter(size_t count, Visit visit) {
  size_t stride = 1 + Random(count);
  while (std::gcd(stride, count) != 1) stride--;
  for (size_t i = 0, index = Random(count); i < count; i++) {
    visit(index);
    index += stride;
    if (index >= count) index -= count;
  }
}

void TakeTurn(std::vector<int>& queue) {
  SwitchThread(block.running = queue.back());
  queue.pop_back();
}

// Passes control to a thread that can go on, or else to the scheduler.
void Yield(void** save) {
  if (block.ready.empty()) return SwitchStack(save, block.scheduler);
  TakeTurn(block.ready);
  SwitchStack(save, block.threads[block.running].stack_pointer);
}

// A fiber takes one thread after another, so threads that never wait cost no switch.
[[noreturn]] void Fiber() {
  try {
    while (!block.unstarted.empty()) {
      TakeTurn(block.unstarted);
      block.grid.kernel->invoke(block.grid.arguments);
      block.finished++;
    }
  } catch (const Failure& failure) {
    block.failure = failure;
    block.ready.clear();
  }
  void* abandoned;
  Yield(&abandoned);
  __builtin_unreachable();
}

void* NewFiber(int number) {
  // SwitchStack pops six registers and returns into Fiber, whose own return address is null.
  void** top = reinterpret_cast<void**>(stacks[number] + kStackBytes);
  top[-1] = nullptr;
  top[-2] = reinterpret_cast<void*>(Fiber);
  return top - 8;
}

void ReleaseBarrier() {
  int waiting = block.at_barrier.size();
  if (waiting < block.size) {
    Fail(CUDA_ERROR_LAUNCH_FAILED,
         "a barrier or shuffle is not reached by all its threads: of %d, %d are at a barrier and "
         "%d have returned",
         block.size, waiting, block.finished);
  }
  PassBarrier();
  Scatter(waiting, [](int i) { block.ready.push_back(block.at_barrier[i]); });
  block.at_barrier.clear();
}

void RunBlock(size_t index) {
  BeginBlock();
  block.index = Unflatten(index, block.grid.blocks);
  block.finished = 0;
  Scatter(block.size, [](int thread) { block.unstarted.push_back(thread); });
  for (int fibers = 0; block.finished < block.size;) {
    if (!block.unstarted.empty()) {
      SwitchStack(&block.scheduler, NewFiber(fibers++));
    } else {
      ReleaseBarrier();
      Yield(&block.scheduler);
    }
    if (block.failure) {
      throw Failure{block.failure->status, "block " + std::to_string(index) + ", thread " +
                                               std::to_string(block.running) + ": " +
                                               block.failure->message};
    }
  }
}

// The last lane to arrive hands out the values and wakes the others.
void CompleteShuffle(int first_thread, unsigned mask) {
  Thread* warp = block.threads + first_thread;
  for (int lane = 0; lane < kWarpSize; lane++) {
    if ((mask >> lane & 1) == 0) continue;
    Thread& thread = warp[lane];
    if (thread.mask != mask) Fail(CUDA_ERROR_LAUNCH_FAILED, "a shuffle's lanes differ in mask");
    bool defined = mask >> thread.source_lane & 1;
    thread.received = defined ? warp[thread.source_lane].offered : ~0ULL;  // else NaN
    if (first_thread + lane != block.running) block.ready.push_back(first_thread + lane);
  }
}

}  // namespace

void RunGrid(const Grid& grid) {
  block.grid = grid;
  block.size = grid.threads.x * grid.threads.y * grid.threads.z;
  for (int i = 0; i < block.size; i++) block.threads[i].index = Unflatten(i, grid.threads);
  block.failure.reset();
  block.unstarted.clear();
  block.at_barrier.clear();
  for (unsigned& lanes : block.shuffling) lanes = 0;
  Scatter(size_t{grid.blocks.x} * grid.blocks.y * grid.blocks.z, RunBlock);
}

void TouchFromKernel(const void* pointer, size_t bytes, Access access) {
  auto address = reinterpret_cast<uintptr_t>(pointer);
  auto within = [&](const void* begin, size_t size) {
    return address - reinterpret_cast<uintptr_t>(begin) < size;
  };
  const Image& image = *block.grid.image;
  if (within(stacks, sizeof stacks)) return;
  if (within(image.shared, image.end - image.shared)) {
    TouchShared(*block.grid.shared, address, bytes, access);
  } else if (access == Access::kWrite || !within(image.begin, image.shared - image.begin)) {
    Touch(address, bytes, access);
  }
}

uint3 ThreadIndex() { return block.threads[block.running].index; }
uint3 BlockIndex() { return block.index; }
uint3 BlockSize() { return block.grid.threads; }
uint3 GridSize() { return block.grid.blocks; }
int Lane() { return block.running % kWarpSize; }

void Barrier(int line) {
  if (!block.at_barrier.empty() && line != block.barrier_line) {
    Fail(CUDA_ERROR_LAUNCH_FAILED, "threads wait at different barriers, on lines %d and %d",
         block.barrier_line, line);
  }
  block.barrier_line = line;
  block.at_barrier.push_back(block.running);
  Yield(&block.threads[block.running].stack_pointer);
}

unsigned long long Shuffle(unsigned mask, unsigned long long value, int source_lane) {
  int first_thread = block.running - Lane();
  if (block.size - first_thread < kWarpSize) mask &= (1u << (block.size - first_thread)) - 1;
  if ((mask >> Lane() & 1) == 0)
    Fail(CUDA_ERROR_LAUNCH_FAILED, "a shuffle's mask omits its caller");
  Thread& self = block.threads[block.running];
  self.mask = mask;
  self.source_lane = source_lane;
  self.offered = value;
  unsigned& waiting = block.shuffling[first_thread / kWarpSize];
  waiting |= 1u << Lane();
  if ((waiting & mask) == mask) {
    waiting &= ~mask;
    CompleteShuffle(first_thread, mask);
  } else {
    Yield(&self.stack_pointer);
  }
  return self.received;
}

}  // namespace emulator
