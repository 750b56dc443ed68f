/** Our side of {@code benchmarks/compare.py}. */
@NullMarked
package org.deepboltzmann.benchmarks;

import org.jspecify.annotations.NullMarked;
