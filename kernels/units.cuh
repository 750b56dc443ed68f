// A layer's input, and how each kind of unit responds to it.
#ifndef DBM_UNITS_CUH_
#define DBM_UNITS_CUH_

#include "philox.cuh"
#include "quad.cuh"

// scale · (below + above + partial) + biasScale · bias, where below and above hold products.
struct Input {
  const float4 *below, *above, *partial, *bias;
  float scale, biasScale;

  // `made` is a product that the caller has in hand.
  __device__ Quad at(unsigned index, unsigned quad, const Quad& made = {}) const {
    const Quad a = load(below, index), b = load(above, index), c = load(partial, index);
    Quad sum = load(bias, quad);
#pragma unroll
    for (int k = 0; k < 4; k++) {
      sum.at[k] = scale * (made.at[k] + a.at[k] + b.at[k] + c.at[k]) + biasScale * sum.at[k];
    }
    return sum;
  }

  // One unit's input. `start` is the index of its row's first cell.
  __device__ float cell(unsigned start, int unit) const {
    const unsigned index = start + unit;
    return scale * (read(below, index) + read(above, index) + read(partial, index)) +
           biasScale * read(bias, unit);
  }

  __device__ static float read(const float4* matrix, unsigned index) {
    return matrix ? reinterpret_cast<const float*>(matrix)[index] : 0.0f;
  }
};

// A quad's kinds are one byte a unit. A layer that is all binary has no table of kinds.
constexpr unsigned kBinary = 0, kGaussian = 1;
constexpr unsigned kAnyGaussian = 0x01010101u;

__device__ inline unsigned kindsAt(const unsigned* kinds, unsigned quad) {
  return kinds ? kinds[quad] : kBinary;
}

__device__ inline unsigned kindOf(unsigned kinds, int k) { return kinds >> (8 * k) & 0xff; }

// Softmax units pass through these two as if binary; the kernel for groups then overwrites them.
__device__ inline Quad meansOf(const Quad& input, unsigned kinds) {
  Quad means;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    means.at[k] = kindOf(kinds, k) == kGaussian ? input.at[k] : 1 / (1 + expf(-input.at[k]));
  }
  return means;
}

__device__ inline Quad sampleOf(const Quad& means, unsigned kinds, const Step& step, unsigned quad,
                                unsigned row, unsigned site) {
  const Quad u = uniforms(step, quad, row, site);
  Quad sample;
#pragma unroll
  for (int k = 0; k < 4; k++) sample.at[k] = u.at[k] < means.at[k] ? 1.0f : 0.0f;
  if (kinds & kAnyGaussian) {
    const Quad turns = uniforms(step, quad | kAngle, row, site);
#pragma unroll
    for (int k = 0; k < 4; k++) {
      if (kindOf(kinds, k) == kGaussian) sample.at[k] = means.at[k] + normal(u.at[k], turns.at[k]);
    }
  }
  return sample;
}

// The units of one softmax group. Groups are few, so they are worked in double precision; `input`
// maps a unit to its input.
struct Group {
  int start, end;

  template <typename Function>
  __device__ double logSumExp(Function input) const {
    double largest = input(start);
    for (int unit = start + 1; unit < end; unit++) largest = fmax(largest, input(unit));
    double sum = 0;
    for (int unit = start; unit < end; unit++) sum += exp(input(unit) - largest);
    return largest + log(sum);
  }

  // The first unit at which the cumulative probability exceeds the group's uniform, or the last.
  template <typename Function>
  __device__ int choose(Function input, double logSum, const Step& step, unsigned row,
                        unsigned site) const {
    const Quad u = uniforms(step, start / 4, row, site);
    const int k = start % 4;
    const float uniform = k == 0 ? u.at[0] : k == 1 ? u.at[1] : k == 2 ? u.at[2] : u.at[3];
    int chosen = start;
    double rest = uniform - exp(input(chosen) - logSum);
    while (rest >= 0 && chosen < end - 1) rest -= exp(input(++chosen) - logSum);
    return chosen;
  }
};

#endif  // DBM_UNITS_CUH_
