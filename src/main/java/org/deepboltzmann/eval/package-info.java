/** Exact sums, annealed importance sampling, bounds and sample statistics. */
@NullMarked
package org.deepboltzmann.eval;

import org.jspecify.annotations.NullMarked;
