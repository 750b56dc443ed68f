// Mean-field updates and Gibbs sampling: all that follows a layer's products, in one pass.
#ifndef DBM_UPDATE_CUH_
#define DBM_UPDATE_CUH_

#include "tile.cuh"
#include "units.cuh"

// Stores the input itself: [rows, units], a thread for each quad.
extern "C" __global__ void input(const float4* below, const float4* above, const float4* partial,
                                 const float4* bias, float scale, float biasScale, int rows,
                                 int units, float4* into) {
  const unsigned quads = quadsOf(units), index = threadNumber();
  if (index >= rows * quads) return;
  store(into, index, Input{below, above, partial, bias, scale, biasScale}.at(index, index % quads));
}

__device__ inline void storeUnclamped(float4* matrix, unsigned index, Quad values,
                                      const float4* clamped) {
  if (clamped) {
    const Quad mask = load(clamped, index), old = load(matrix, index);
#pragma unroll
    for (int k = 0; k < 4; k++) values.at[k] = mask.at[k] == 0 ? values.at[k] : old.at[k];
  }
  store(matrix, index, values);
}

// Where a layer's response goes. Any of the three may be absent.
struct Response {
  const float4* clamped;
  float4 *means, *sample;

  __device__ void to(const Quad& input, unsigned kinds, const Step& now, unsigned site,
                     unsigned row, unsigned quad, unsigned index) const {
    const Quad mean = meansOf(input, kinds);
    if (means) storeUnclamped(means, index, mean, clamped);
    if (sample) storeUnclamped(sample, index, sampleOf(mean, kinds, now, quad, row, site), clamped);
  }
};

// The means, a sample, or both: [rows, units], a thread for each quad.
extern "C" __global__ void update(const float4* below, const float4* above, const float4* partial,
                                  const float4* bias, float scale, float biasScale, int rows,
                                  int units, const unsigned* kinds, const Step* step, unsigned site,
                                  const float4* clamped, float4* means, float4* sample) {
  const unsigned quads = quadsOf(units), index = threadNumber();
  if (index >= rows * quads) return;
  const unsigned row = index / quads, quad = index % quads;
  const Step now = *step;
  const unsigned kind = kindsAt(kinds, quad);
  const Input sum = {below, above, partial, bias, scale, biasScale};
  Response{clamped, means, sample}.to(sum.at(index, quad), kind, now, site, row, quad, index);
}

// The same with the products made here, a block for each tile. If `linear`, every unit responds
// like a Gaussian one, whose mean is the input itself.
extern "C" __global__ void __launch_bounds__(kProductThreads)
    updateTile(const float4* lower, const float4* lowerWeights, int lowerUnits, const float4* upper,
               const float4* upperWeights, int upperUnits, const float4* partial,
               const float4* bias, float scale, float biasScale, int rows, int units,
               const unsigned* kinds, int linear, const Step* step, unsigned site,
               const float4* clamped, float4* means, float4* sample) {
  const Tile tile(rows, units);
  Quad sum = tile.product({lower, lowerWeights, lowerUnits}, {upper, upperWeights, upperUnits});
  if (!tile.inside()) return;
  const unsigned row = tile.row(), quad = tile.quad(), index = row * quadsOf(units) + quad;
  const Step now = *step;
  const unsigned kind = linear ? kAnyGaussian : kindsAt(kinds, quad);
  sum = Input{nullptr, nullptr, partial, bias, scale, biasScale}.at(index, quad, sum);
  Response{clamped, means, sample}.to(sum, kind, now, site, row, quad, index);
}

// The same for softmax groups, after `update`: a thread for each group of each row.
extern "C" __global__ void updateGroups(const float4* below, const float4* above,
                                        const float4* partial, const float4* bias, float scale,
                                        float biasScale, int rows, int units, const Group* groups,
                                        unsigned groupCount, const Step* step, unsigned site,
                                        const float* clamped, float* means, float* sample) {
  const unsigned index = threadNumber();
  if (index >= rows * groupCount) return;
  const unsigned row = index / groupCount, start = row * quadsOf(units) * 4;
  const Group group = groups[index % groupCount];
  if (clamped && clamped[start + group.start] != 0) return;
  const Input sum = {below, above, partial, bias, scale, biasScale};
  const auto inputOf = [&](int unit) -> double { return sum.cell(start, unit); };
  const double logSum = group.logSumExp(inputOf);
  const int chosen = sample ? group.choose(inputOf, logSum, *step, row, site) : -1;
  for (int unit = group.start; unit < group.end; unit++) {
    if (means) means[start + unit] = static_cast<float>(exp(inputOf(unit) - logSum));
    if (sample) sample[start + unit] = unit == chosen ? 1.0f : 0.0f;
  }
}

#endif  // DBM_UPDATE_CUH_
