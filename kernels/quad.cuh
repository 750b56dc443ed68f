// Matrices are row-major, with each row padded to a whole number of quads. A quad is four
// neighbouring units: one 16-byte access, and one block of Philox. Padding may hold anything, so
// products and sums must leave it out.
#ifndef DBM_QUAD_CUH_
#define DBM_QUAD_CUH_

struct Quad {
  float at[4];
};

__device__ inline Quad cellsOf(const float4 cells) {
  return {{cells.x, cells.y, cells.z, cells.w}};
}

// An absent matrix reads as zero.
__device__ inline Quad load(const float4* matrix, unsigned index) {
  float4 cells = {0, 0, 0, 0};
  if (matrix) cells = matrix[index];
  return cellsOf(cells);
}

__device__ inline void store(float4* matrix, unsigned index, const Quad& quad) {
  const float4 cells = {quad.at[0], quad.at[1], quad.at[2], quad.at[3]};
  matrix[index] = cells;
}

__device__ inline unsigned quadsOf(int units) { return (static_cast<unsigned>(units) + 3) / 4; }

__device__ inline unsigned threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The sum over a full warp, in a fixed order, in its first thread.
template <typename Real>
__device__ inline Real warpSum(Real value) {
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xffffffffu, value, distance);
  }
  return value;
}

#endif  // DBM_QUAD_CUH_
