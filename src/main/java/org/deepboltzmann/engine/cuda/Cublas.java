package org.deepboltzmann.engine.cuda;

import jcuda.Pointer;
import jcuda.driver.CUstream;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.jcublas.cublasMath;
import jcuda.jcublas.cublasOperation;
import jcuda.jcublas.cublasStatus;
import jcuda.runtime.cudaStream_t;

/** Every call that the engine makes to cuBLAS. {@code native/bridge} forwards the same ones. */
final class Cublas {
  private final cublasHandle handle = new cublasHandle();
  private boolean usingTf32;

  /** A row-major factor: its address, the floats from row to row, and whether to transpose it. */
  record Factor(Address address, int stride, boolean transposed) {}

  /** {@code into[rows, columns] = scale · left[rows, depth] · right[depth, columns]}, row-major. */
  record Product(
      int rows,
      int columns,
      int depth,
      float scale,
      Factor left,
      Factor right,
      Address into,
      int stride) {}

  Cublas() {
    check(JCublas2.cublasCreate(handle), "starting cuBLAS");
  }

  /** The stream comes first, because setting it resets the workspace. */
  void attach(CUstream stream, long workspace, long bytes) {
    check(JCublas2.cublasSetStream(handle, new cudaStream_t(stream)), "giving cuBLAS a stream");
    int status = JCublas2.cublasSetWorkspace(handle, Driver.pointer(workspace), bytes);
    check(status, "giving cuBLAS a workspace");
  }

  /** cuBLAS is column-major, so it is asked for the transpose: intoᵀ = rightᵀ · leftᵀ. */
  void multiply(Product product, boolean tf32) {
    if (tf32 != usingTf32) {
      int mode = tf32 ? cublasMath.CUBLAS_TF32_TENSOR_OP_MATH : cublasMath.CUBLAS_DEFAULT_MATH;
      check(JCublas2.cublasSetMathMode(handle, mode), "setting the precision of products");
      usingTf32 = tf32;
    }
    int status =
        JCublas2.cublasSgemm(
            handle,
            operation(product.right()),
            operation(product.left()),
            product.columns(),
            product.rows(),
            product.depth(),
            Pointer.to(new float[] {product.scale()}),
            Driver.pointer(product.right().address().value()),
            product.right().stride(),
            Driver.pointer(product.left().address().value()),
            product.left().stride(),
            Pointer.to(new float[] {0}),
            Driver.pointer(product.into().value()),
            product.stride());
    if (status != cublasStatus.CUBLAS_STATUS_SUCCESS) {
      String left = product.rows() + "×" + product.depth();
      check(status, "multiplying " + left + " by " + product.depth() + "×" + product.columns());
    }
  }

  void destroy() {
    check(JCublas2.cublasDestroy(handle), "closing cuBLAS");
  }

  private static int operation(Factor factor) {
    return factor.transposed() ? cublasOperation.CUBLAS_OP_T : cublasOperation.CUBLAS_OP_N;
  }

  private static void check(int status, String operation) {
    if (status != cublasStatus.CUBLAS_STATUS_SUCCESS) {
      throw Driver.failure(operation, cublasStatus.stringFor(status));
    }
  }
}
