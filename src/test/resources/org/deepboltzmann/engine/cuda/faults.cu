// Kernels for the emulator's own tests. Each takes a buffer and a number.
#define KERNEL(name) extern "C" __global__ void name(float* cells, int number)

KERNEL(fill) { cells[blockIdx.x * blockDim.x + threadIdx.x] = number; }

KERNEL(readAt) { cells[0] = static_cast<const float*>(cells)[number]; }

KERNEL(writeAt) { cells[number] = 1; }

KERNEL(readQuadAt) {
  const float4 quad = *reinterpret_cast<const float4*>(cells + number);
  cells[0] = quad.x + quad.w;
}

KERNEL(writeBytes) { reinterpret_cast<unsigned char*>(cells)[threadIdx.x] = number; }

// Needs its barrier, which it has if the number is 1.
KERNEL(reverse) {
  __shared__ float staged[64];
  staged[threadIdx.x] = 0;
  __syncthreads();
  staged[threadIdx.x] = threadIdx.x;
  if (number == 1) __syncthreads();
  cells[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

// Only the first `number` blocks write what each block reads.
KERNEL(readShared) {
  __shared__ float staged[32];
  if (blockIdx.x < number) staged[threadIdx.x] = 1;
  __syncthreads();
  cells[blockIdx.x * 32 + threadIdx.x] = staged[31 - threadIdx.x];
}

KERNEL(barrierForSome) {
  if (threadIdx.x < number) __syncthreads();
}

KERNEL(twoBarriers) {
  if (threadIdx.x < number) {
    __syncthreads();
  } else {
    __syncthreads();
  }
}

KERNEL(shuffleForSome) {
  if (threadIdx.x >= number) return;
  cells[threadIdx.x] =
      __shfl_down_sync(~0u, threadIdx.x, 1) + 100 * __shfl_xor_sync(~0u, threadIdx.x, 2);
}

KERNEL(readOnlyAfterWrite) {
  cells[number] = 1;
  cells[1] = __ldg(cells);
}

KERNEL(square) { cells[0] = number * number; }

extern "C" __global__ void __launch_bounds__(32) narrow(float* cells, int number) {}
