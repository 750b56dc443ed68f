#include "driver/streams.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace emulator {
namespace {

struct Event : Resource {
  static constexpr const char* kKind = "event";
  Position position;
};

auto& host_clock = *new Clock;
auto& legacy_streams = *new std::map<const Context*, std::shared_ptr<Stream>>;
std::bitset<kTracks> busy_tracks;

std::shared_ptr<Stream> NewStream() {
  auto stream = std::make_shared<Stream>();
  while (stream->track < kTracks && busy_tracks[stream->track]) stream->track++;
  if (stream->track == kTracks) Fail(CUDA_ERROR_OUT_OF_MEMORY, "%d streams are open", kTracks);
  busy_tracks[stream->track] = true;
  return stream;
}

std::vector<std::shared_ptr<Stream>> AllStreams() {
  std::vector streams{FindStream(nullptr)};
  for (const auto& found : Registered(Stream::kKind)) {
    streams.push_back(std::static_pointer_cast<Stream>(found));
  }
  return streams;
}

Operations AllWork() {
  Operations goals;
  for (const auto& stream : AllStreams()) {
    goals.insert(goals.end(), stream->live.last.begin(), stream->live.last.end());
  }
  return goals;
}

void Await(const Operations& goals) {
  counts[kSynchronizations]++;
  Merge(host_clock, Run(goals));
}

void Execute(Operation& operation) {
  for (const auto& earlier : operation.after) Merge(operation.clock, earlier->clock);
  operation.after.clear();
  try {
    std::exchange(operation.work, nullptr)(operation.clock);
  } catch (Failure& failure) {
    if (!failure.message.empty()) failure.message = operation.name + ": " + failure.message;
    throw;
  }
}

// Kahn's algorithm, choosing at random among the operations that are ready.
void ExecuteShuffled(const Operations& pending) {
  std::unordered_map<Operation*, std::vector<Operation*>> followers;
  std::unordered_map<Operation*, int> waits;
  std::vector<Operation*> ready;
  for (const auto& operation : pending) {
    for (const auto& earlier : operation->after) {
      if (!earlier->work) continue;
      followers[earlier.get()].push_back(operation.get());
      waits[operation.get()]++;
    }
    if (waits[operation.get()] == 0) ready.push_back(operation.get());
  }
  while (!ready.empty()) {
    std::swap(ready[Random(ready.size())], ready.back());
    Operation* next = ready.back();
    ready.pop_back();
    Execute(*next);
    for (Operation* follower : followers[next]) {
      if (--waits[follower] == 0) ready.push_back(follower);
    }
  }
}

void Wait(Stream& stream, const Position& mark) {
  if (mark.capture != nullptr && mark.capture->ended) {
    Fail(CUDA_ERROR_CAPTURED_EVENT, "the event was last recorded in a capture that has ended");
  }
  if (stream.captured.Capturing() && stream.captured.capture != mark.capture) {
    stream.captured.capture->invalid = true;
    Fail(mark.Capturing() ? CUDA_ERROR_STREAM_CAPTURE_MERGE : CUDA_ERROR_STREAM_CAPTURE_ISOLATION,
         "a capturing stream waits for an event from outside its capture");
  }
  if (mark.Capturing() && !stream.captured.Capturing()) stream.captured = {{}, mark.capture};
  Operations& last = stream.Now().last;
  for (const auto& operation : mark.last) {
    if (std::find(last.begin(), last.end(), operation) == last.end()) last.push_back(operation);
  }
}

}  // namespace

void Stream::Release() { busy_tracks[track] = false; }

std::shared_ptr<Stream> FindStream(CUstream handle) {
  if (handle != nullptr) return Find<Stream>(handle);
  std::shared_ptr<Stream>& legacy = legacy_streams[&Current()];
  if (legacy == nullptr) legacy = NewStream();
  return legacy;
}

void DropLegacyStream(const Context& context) {
  if (auto entry = legacy_streams.extract(&context)) entry.mapped()->Release();
}

void Enqueue(Stream& stream, std::string name, std::function<void(Clock&)> work) {
  Position& position = stream.Now();
  if (position.Capturing() && position.capture->invalid) {
    throw Failure{CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, ""};
  }
  auto operation = std::make_shared<Operation>(
      Operation{std::move(name), std::move(work), position.last, host_clock});
  position.last = {operation};
  if (position.Capturing()) position.capture->nodes.push_back(operation);
}

void EnqueueAccess(Stream& stream, std::string name, std::function<void()> work) {
  Enqueue(stream, std::move(name), [work = std::move(work), track = stream.track](Clock& clock) {
    BeginOperation(clock, track);
    work();
    EndOperation(clock);
  });
}

Operations Pending(const Operations& goals) {
  Operations pending;
  std::unordered_set<const Operation*> seen;
  auto visit = [&](const Operations& operations) {
    for (const auto& operation : operations) {
      if (operation->work && seen.insert(operation.get()).second) pending.push_back(operation);
    }
  };
  visit(goals);
  for (size_t i = 0; i < pending.size(); i++) visit(pending[i]->after);
  return pending;
}

Clock Run(const Operations& goals) {
  Context& context = Current();
  Operations pending = Pending(goals);
  try {
    ExecuteShuffled(pending);
  } catch (const Failure& failure) {
    context.fault = failure.status;
    // Unlinked one by one, since freeing a long chain would recurse.
    for (const auto& operation : pending) operation->after.clear();
    throw;
  }
  Clock clock;
  for (const auto& goal : goals) Merge(clock, goal->clock);
  return clock;
}

void Synchronize(Stream& stream) {
  ForbidDuringCapture();
  ForbidIfCapturing(stream.captured);
  Await(stream.live.last);
}

// Whichever thread a capture belongs to, waiting for the whole device spoils it.
void SynchronizeDevice() {
  for (const auto& stream : AllStreams()) ForbidIfCapturing(stream->captured);
  Await(AllWork());
}

void Drain() {
  ForbidDuringCapture();
  counts[kSynchronizations]++;
  Run(AllWork());
}

void ForbidIfCapturing(const Position& position) {
  if (!position.Capturing()) return;
  position.capture->invalid = true;
  Fail(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "not allowed during a capture");
}

void ForbidDuringCapture() {
  for (const auto& stream : AllStreams()) {
    const Position& position = stream->captured;
    if (position.Capturing() && position.capture->thread == std::this_thread::get_id()) {
      ForbidIfCapturing(position);
    }
  }
}

extern "C" {

CUresult cuStreamCreate(CUstream* handle, unsigned flags) {
  return Call(__func__, [&] {
    Current();
    if (flags != CU_STREAM_NON_BLOCKING) {
      Fail(CUDA_ERROR_NOT_SUPPORTED, "only non-blocking streams are emulated");
    }
    Create(handle, NewStream());
  });
}

CUresult cuStreamDestroy_v2(CUstream handle) {
  return Call("cuStreamDestroy", [&] {
    auto stream = Find<Stream>(handle);
    ForbidIfCapturing(stream->captured);
    Run(stream->live.last);
    Destroy(handle, Stream::kKind);
  });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return Call(__func__, [&] { Synchronize(*FindStream(handle)); });
}

CUresult cuCtxSynchronize() { return Call(__func__, SynchronizeDevice); }

CUresult cuStreamWaitEvent(CUstream handle, CUevent event, unsigned flags) {
  return Call(__func__, [&] {
    if (flags != 0) Fail(CUDA_ERROR_NOT_SUPPORTED, "external events are not emulated");
    Wait(*FindStream(handle), Find<Event>(event)->position);
  });
}

CUresult cuEventCreate(CUevent* handle, unsigned) {
  return Call(__func__, [&] { Create(handle, std::make_shared<Event>()); });
}

CUresult cuEventDestroy_v2(CUevent handle) {
  return Call("cuEventDestroy", [&] { Destroy(handle, Event::kKind); });
}

CUresult cuEventRecord(CUevent handle, CUstream stream) {
  return Call(__func__, [&] { Find<Event>(handle)->position = FindStream(stream)->Now(); });
}

CUresult cuEventSynchronize(CUevent handle) {
  return Call(__func__, [&] {
    const Position& position = Find<Event>(handle)->position;
    ForbidDuringCapture();
    if (position.capture != nullptr) {
      Fail(CUDA_ERROR_CAPTURED_EVENT, "the event was last recorded in a capture");
    }
    Await(position.last);
  });
}

}  // extern "C"
}  // namespace emulator
