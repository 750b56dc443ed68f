// All that differs between two launches of one graph.
#ifndef DBM_STEP_CUH_
#define DBM_STEP_CUH_

// StepFeed.java writes a whole schedule as a chain of these.
struct Step {
  const Step* next;
  const int* rows;  // the batch's rows of a table or memo
  unsigned seedLow, seedHigh;
  unsigned number;  // the step's word of the Philox counter
  unsigned slot;    // which batch of a streamed table's window is this step's
  float rate, momentum, averaging;
  float betaBefore, beta, betaAfter;
  const unsigned* streams;  // the first rows' words of the counter, in place of their numbers
  unsigned streamCount;
};
static_assert(sizeof(Step) == 72, "StepFeed.java writes 72 bytes a step");

// The first node of every graph, in one thread. Other kernels read the step at a fixed address.
extern "C" __global__ void advance(Step* step) {
  const Step next = *step->next;
  *step = next;
}

#endif  // DBM_STEP_CUH_
