// Streams. Nothing runs until the host waits for it, and then in a random order that keeps only
// the dependencies that the program asked for.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "driver/access.h"
#include "driver/device.h"

namespace emulator {

struct Operation;
using Operations = std::vector<std::shared_ptr<Operation>>;

struct Operation {
  std::string name;
  std::function<void(Clock&)> work;  // empty once it has run
  Operations after;
  Clock clock;  // what is known to be over: before it runs, to the host; later, to its followers
};

struct Capture {
  std::thread::id thread = std::this_thread::get_id();
  const Resource* origin = nullptr;
  Operations nodes;
  bool invalid = false;
  bool ended = false;
};

// A point in a stream: what the next operation must follow.
struct Position {
  Operations last;
  std::shared_ptr<Capture> capture;

  bool Capturing() const { return capture != nullptr && !capture->ended; }
};

struct Stream : Resource {
  static constexpr const char* kKind = "stream";

  Position& Now() { return captured.Capturing() ? captured : live; }
  void Release() override;

  int track = 0;
  Position live;
  Position captured;
};

// The null handle names the legacy stream.
std::shared_ptr<Stream> FindStream(CUstream handle);
void DropLegacyStream(const Context& context);

// Adds work to a stream, or to the graph that it is capturing.
void Enqueue(Stream& stream, std::string name, std::function<void(Clock&)> work);

// As Enqueue, for work that itself touches memory.
void EnqueueAccess(Stream& stream, std::string name, std::function<void()> work);

// The given operations and all that they follow, if they have not run yet.
Operations Pending(const Operations& goals);

// Runs those, and returns what is then known to be over.
Clock Run(const Operations& goals);

void Synchronize(Stream& stream);
void SynchronizeDevice();

// Runs all of the context's work, as a free may, but gives the host no ordering to rely on.
void Drain();

// These fail, and spoil the capture, if the position is in one or this thread has one open.
void ForbidIfCapturing(const Position& position);
void ForbidDuringCapture();

}  // namespace emulator
