/** The engine for NVIDIA GPUs: cuBLAS for products, kernels for the rest, a graph for each step. */
@NullMarked
package org.deepboltzmann.engine.cuda;

import org.jspecify.annotations.NullMarked;
