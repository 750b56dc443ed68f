// Stream capture and graphs. A node keeps the arguments that it was captured with.
#include <unistd.h>

#include <cstdio>
#include <unordered_map>

#include "driver/streams.h"

namespace emulator {
namespace {

struct Graph : Resource {
  static constexpr const char* kKind = "graph";
  Operations nodes;  // each after those that it follows
};

struct ExecutableGraph : Resource {
  static constexpr const char* kKind = "executable graph";
  Operations nodes;
};

void Replay(const Operations& nodes, Clock& clock) {
  std::unordered_map<const Operation*, std::shared_ptr<Operation>> copy_of;
  Operations copies;
  for (const auto& node : nodes) {
    auto copy = std::make_shared<Operation>(Operation{node->name, node->work, {}, clock});
    for (const auto& earlier : node->after) copy->after.push_back(copy_of.at(earlier.get()));
    copies.push_back(copy_of[node.get()] = copy);
  }
  Merge(clock, Run(copies));
}

void Print(const Operations& nodes) {
  fprintf(stderr, "graph of %zu nodes\n", nodes.size());
  std::unordered_map<const Operation*, size_t> numbers;
  for (size_t i = 0; i < nodes.size(); i++) {
    numbers[nodes[i].get()] = i + 1;
    std::string line = nodes[i]->name + (nodes[i]->after.empty() ? "" : ", after");
    for (const auto& earlier : nodes[i]->after)
      line += " " + std::to_string(numbers[earlier.get()]);
    fprintf(stderr, "%4zu %s\n", i + 1, line.c_str());
  }
}

}  // namespace

extern "C" {

CUresult cuStreamBeginCapture_v2(CUstream handle, CUstreamCaptureMode mode) {
  return Call("cuStreamBeginCapture", [&] {
    auto stream = Find<Stream>(handle);
    if (mode != CU_STREAM_CAPTURE_MODE_THREAD_LOCAL) {
      Fail(CUDA_ERROR_NOT_SUPPORTED, "only thread-local capture is emulated");
    }
    if (stream->captured.Capturing()) Fail(CUDA_ERROR_ILLEGAL_STATE, "it is capturing already");
    stream->captured = {{}, std::make_shared<Capture>()};
    stream->captured.capture->origin = stream.get();
    counts[kCaptures]++;
  });
}

CUresult cuStreamEndCapture(CUstream handle, CUgraph* result) {
  usleep(1000 * settings[kLinger]);
  return Call(__func__, [&] {
    *result = nullptr;
    auto stream = Find<Stream>(handle);
    if (!stream->captured.Capturing()) Fail(CUDA_ERROR_ILLEGAL_STATE, "it is not capturing");
    Capture& capture = *stream->captured.capture;
    if (capture.origin != stream.get()) {
      Fail(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, "the capture began on another stream");
    }
    if (capture.thread != std::this_thread::get_id()) {
      Fail(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "the capture began on another thread");
    }
    capture.ended = true;
    if (capture.invalid) throw Failure{CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, ""};
    if (Pending(stream->captured.last).size() != capture.nodes.size()) {
      Fail(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, "a branch was never joined");
    }
    auto graph = std::make_shared<Graph>();
    graph->nodes = std::move(capture.nodes);
    Create(result, graph);
  });
}

CUresult cuGraphDestroy(CUgraph handle) {
  return Call(__func__, [&] { Destroy(handle, Graph::kKind); });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* result, CUgraph handle,
                                     unsigned long long flags) {
  return Call(__func__, [&] {
    if (flags != 0) Fail(CUDA_ERROR_NOT_SUPPORTED, "flags are not emulated");
    auto executable = std::make_shared<ExecutableGraph>();
    executable->nodes = Find<Graph>(handle)->nodes;
    if (Variable("PRINT_GRAPHS", 0) != 0) Print(executable->nodes);
    Create(result, executable);
  });
}

CUresult cuGraphExecDestroy(CUgraphExec handle) {
  return Call(__func__, [&] { Destroy(handle, ExecutableGraph::kKind); });
}

CUresult cuGraphLaunch(CUgraphExec handle, CUstream stream_handle) {
  return Call(__func__, [&] {
    auto graph = Find<ExecutableGraph>(handle);
    auto stream = FindStream(stream_handle);
    ForbidIfCapturing(stream->captured);
    counts[kGraphLaunches]++;
    Enqueue(*stream, "graph", [graph](Clock& clock) { Replay(graph->nodes, clock); });
  });
}

}  // extern "C"
}  // namespace emulator
