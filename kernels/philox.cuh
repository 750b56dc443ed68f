// Philox4x32-10 (Salmon et al. 2011), the generator of cuRAND and of Philox.java. The key is the
// seed and the counter is (quad, the row's stream, step, site).
#ifndef DBM_PHILOX_CUH_
#define DBM_PHILOX_CUH_

#include "quad.cuh"
#include "step.cuh"

constexpr unsigned kAngle = 0x80000000u;  // marks the second uniform of a Gaussian draw

// The top 24 bits of each word, in [0, 1).
__device__ inline Quad uniforms(const Step& step, unsigned quad, unsigned row, unsigned site) {
  const unsigned stream = row < step.streamCount ? step.streams[row] : row;
  unsigned c0 = quad, c1 = stream, c2 = step.number, c3 = site;
  unsigned k0 = step.seedLow, k1 = step.seedHigh;
#pragma unroll
  for (int round = 0; round < 10; round++) {
    const unsigned high0 = __umulhi(0xD2511F53u, c0), low0 = 0xD2511F53u * c0;
    const unsigned high2 = __umulhi(0xCD9E8D57u, c2), low2 = 0xCD9E8D57u * c2;
    c0 = high2 ^ c1 ^ k0;
    c1 = low2;
    c2 = high0 ^ c3 ^ k1;
    c3 = low0;
    k0 += 0x9E3779B9u;
    k1 += 0xBB67AE85u;
  }
  const float unit = 1.0f / (1 << 24);
  return {{(c0 >> 8) * unit, (c1 >> 8) * unit, (c2 >> 8) * unit, (c3 >> 8) * unit}};
}

// Box and Muller's method.
__device__ inline float normal(float radius, float turn) {
  return sqrtf(-2 * logf(1 - radius)) * cospif(2 * turn);
}

#endif  // DBM_PHILOX_CUH_
