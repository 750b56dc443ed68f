// Moves the step's batch between a matrix and a table or memo of the whole data set.
#ifndef DBM_ROWS_CUH_
#define DBM_ROWS_CUH_

#include "units.cuh"

// A packed row holds `bits` (1, 8 or 32) for each unit, and is padded to whole quads and bytes.
__device__ inline Quad unpack(const unsigned char* row, unsigned quad, int bits) {
  if (bits == 32) return load(reinterpret_cast<const float4*>(row), quad);
  const unsigned word =
      bits == 8 ? reinterpret_cast<const unsigned*>(row)[quad] : row[quad / 2] >> (quad % 2 * 4);
  Quad values;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    values.at[k] = bits == 8 ? (word >> (8 * k) & 0xff) / 255.0f : (word >> k & 1) * 1.0f;
  }
  return values;
}

// [rows, units], a thread for each quad. A streamed table is a window of batches, in step order.
extern "C" __global__ void gather(const unsigned char* table, int bits, int rowBytes, int streamed,
                                  int rows, int units, const unsigned* kinds, const Step* step,
                                  int draw, unsigned site, float4* into, float4* present) {
  const unsigned quads = quadsOf(units), index = threadNumber();
  if (index >= rows * quads) return;
  const unsigned row = index / quads, quad = index % quads;
  const Step now = *step;
  const unsigned kind = kindsAt(kinds, quad);
  const unsigned long long source = streamed ? now.slot * rows + row : now.rows[row];
  Quad values = unpack(table + source * rowBytes, quad, bits);
  const Quad u = draw ? uniforms(now, quad, row, site) : Quad{};
  Quad known;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    const bool missing = values.at[k] != values.at[k];
    known.at[k] = missing ? 0.0f : 1.0f;
    if (missing) {
      values.at[k] = 0;
    } else if (draw && kindOf(kind, k) == kBinary) {
      values.at[k] = u.at[k] < values.at[k] ? 1.0f : 0.0f;
    }
  }
  store(into, index, values);
  if (present) store(present, index, known);
}

// [rows, units], a thread for each cell. A memo's rows are not padded.
extern "C" __global__ void recall(const unsigned short* memo, int rows, int units, const Step* step,
                                  float* into) {
  const unsigned row = threadNumber() / units, unit = threadNumber() % units;
  if (row >= static_cast<unsigned>(rows)) return;
  const unsigned long long source = step->rows[row];
  into[row * quadsOf(units) * 4 + unit] = memo[source * units + unit] / 65535.0f;
}

extern "C" __global__ void remember(unsigned short* memo, int rows, int units, const Step* step,
                                    const float* values) {
  const unsigned row = threadNumber() / units, unit = threadNumber() % units;
  if (row >= static_cast<unsigned>(rows)) return;
  const unsigned long long target = step->rows[row];
  const float value = fminf(fmaxf(values[row * quadsOf(units) * 4 + unit], 0.0f), 1.0f);
  memo[target * units + unit] = static_cast<unsigned short>(value * 65535.0 + 0.5);
}

#endif  // DBM_ROWS_CUH_
