// Backpropagation's steps between its products.
#ifndef DBM_CELLS_CUH_
#define DBM_CELLS_CUH_

#include "quad.cuh"

// The curve's value, or its slope. A NaN stays one.
__device__ inline float curveAt(float input, bool rectified, bool slope) {
  if (rectified) return input <= 0 ? 0.0f : slope && input > 0 ? 1.0f : input;
  const float mean = 1 / (1 + expf(-input));
  return slope ? mean * (1 - mean) : mean - 0.5f;
}

// `count` quads, a thread for each.
extern "C" __global__ void activate(const float4* inputs, const float4* mask, const float4* errors,
                                    int rectified, float scale, int count, float4* into) {
  const unsigned index = threadNumber();
  if (index >= static_cast<unsigned>(count)) return;
  Quad values = load(inputs, index);
  const Quad kept = load(mask, index), error = load(errors, index);
#pragma unroll
  for (int k = 0; k < 4; k++) {
    const float factor = scale * (mask ? kept.at[k] : 1.0f) * (errors ? error.at[k] : 1.0f);
    values.at[k] = factor * curveAt(values.at[k], rectified, errors != nullptr);
  }
  store(into, index, values);
}

// [rows, units], a warp for each row.
extern "C" __global__ void add(const float4* start, const float4* direction, float scale,
                               int normalised, float shortest, int rows, int units, float4* into) {
  const unsigned row = threadNumber() / 32, lane = threadNumber() % 32, quads = quadsOf(units);
  if (row >= static_cast<unsigned>(rows)) return;
  if (normalised) {
    float squares = 0;
    for (unsigned quad = lane; quad < quads; quad += 32) {
      const Quad step = load(direction, row * quads + quad);
#pragma unroll
      for (int k = 0; k < 4; k++) {
        if (4 * quad + k < static_cast<unsigned>(units)) squares += step.at[k] * step.at[k];
      }
    }
    scale /= sqrtf(__shfl_sync(0xffffffffu, warpSum(squares), 0)) + shortest;
  }
  for (unsigned quad = lane; quad < quads; quad += 32) {
    Quad values = load(start, row * quads + quad);
    const Quad step = load(direction, row * quads + quad);
#pragma unroll
    for (int k = 0; k < 4; k++) values.at[k] += scale * step.at[k];
    store(into, row * quads + quad, values);
  }
}

#endif  // DBM_CELLS_CUH_
