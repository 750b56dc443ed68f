// A layer's part of an AIS step: tempering, the draw and the log-weight, in one pass. Each chain
// has one block, of whole warps, which sums in double precision and in a fixed order.
#ifndef DBM_ANNEAL_CUH_
#define DBM_ANNEAL_CUH_

#include "units.cuh"

constexpr int kChainThreads = 256;  // at most

__device__ inline void addToTally(double part, double* tally) {
  __shared__ double warpSums[kChainThreads / 32];
  part = warpSum(part);
  if (threadIdx.x % 32 == 0) warpSums[threadIdx.x / 32] = part;
  __syncthreads();
  if (threadIdx.x == 0) {
    double sum = 0;
    for (unsigned warp = 0; warp < blockDim.x / 32; warp++) sum += warpSums[warp];
    *tally += sum;
  }
}

__device__ inline float softplus(float t) { return fmaxf(t, 0.0f) + log1pf(expf(-fabsf(t))); }

// softplus(t) − softplus(t − rise), given mean = σ(t). Over a long schedule the rise is near the
// rounding error of either term, so the difference is taken inside the logarithm.
__device__ inline float softplusGain(float t, float mean, float rise) {
  if (fabsf(rise) < 0.5f) return -log1pf(mean * expm1f(-rise));
  return softplus(t) - softplus(t - rise);
}

// Binary and Gaussian units: [chains, units].
extern "C" __global__ void __launch_bounds__(kChainThreads)
    anneal(const float4* below, const float4* above, const float4* partial, const float4* bias,
           const float4* base, int units, const unsigned* kinds, const Step* step, unsigned site,
           int summedOut, float4* sample, double* logWeights) {
  const unsigned quads = quadsOf(units), row = blockIdx.x;
  const Step now = *step;
  const Input sum = {below, above, partial, bias, 1, 1};
  double gain = 0;
  for (unsigned quad = threadIdx.x; quad < quads; quad += blockDim.x) {
    const unsigned index = row * quads + quad, kind = kindsAt(kinds, quad);
    const Quad full = sum.at(index, quad), origin = load(base, quad), own = load(bias, quad);
    Quad t;
#pragma unroll
    for (int k = 0; k < 4; k++) t.at[k] = origin.at[k] + now.beta * (full.at[k] - origin.at[k]);
    const Quad mean = meansOf(t, kind);
    const Quad state = sampleOf(mean, kind, now, quad, row, site);
    store(sample, index, state);
#pragma unroll
    for (int k = 0; k < 4; k++) {
      if (static_cast<int>(4 * quad) + k >= units || kindOf(kind, k) > kGaussian) continue;
      const float rise = (now.beta - now.betaBefore) * (full.at[k] - origin.at[k]);
      if (!summedOut) {
        gain += (static_cast<double>(own.at[k]) - origin.at[k]) * state.at[k];
      } else if (kindOf(kind, k) == kGaussian) {
        gain += rise * (t.at[k] - 0.5 * rise);
      } else {
        gain += softplusGain(t.at[k], mean.at[k], rise);
      }
    }
  }
  if (!summedOut) gain *= static_cast<double>(now.betaAfter) - now.beta;
  addToTally(gain, logWeights + row);
}

// Softmax groups, after `anneal`.
extern "C" __global__ void __launch_bounds__(kChainThreads)
    annealGroups(const float4* below, const float4* above, const float4* partial,
                 const float4* bias, const float* base, int units, const Group* groups,
                 unsigned groupCount, const Step* step, unsigned site, int summedOut, float* sample,
                 double* logWeights) {
  const unsigned row = blockIdx.x, start = row * quadsOf(units) * 4;
  const Step now = *step;
  const Input sum = {below, above, partial, bias, 1, 1};
  const auto tempered = [&](int unit, double beta) -> double {
    return base[unit] + beta * (static_cast<double>(sum.cell(start, unit)) - base[unit]);
  };
  const auto inputNow = [&](int unit) { return tempered(unit, now.beta); };
  const auto inputBefore = [&](int unit) { return tempered(unit, now.betaBefore); };
  double gain = 0;
  for (unsigned number = threadIdx.x; number < groupCount; number += blockDim.x) {
    const Group group = groups[number];
    const double logSum = group.logSumExp(inputNow);
    const int chosen = group.choose(inputNow, logSum, now, row, site);
    for (int unit = group.start; unit < group.end; unit++) {
      sample[start + unit] = unit == chosen ? 1.0f : 0.0f;
    }
    if (summedOut) {
      gain += logSum - group.logSumExp(inputBefore);
    } else {
      gain += (static_cast<double>(now.betaAfter) - now.beta) *
              (static_cast<double>(Input::read(bias, chosen)) - base[chosen]);
    }
  }
  addToTally(gain, logWeights + row);
}

#endif  // DBM_ANNEAL_CUH_
