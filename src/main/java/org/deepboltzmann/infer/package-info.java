/** Mean field, Gibbs chains and conditional sampling. */
@NullMarked
package org.deepboltzmann.infer;

import org.jspecify.annotations.NullMarked;
