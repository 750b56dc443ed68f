/** Work shares, pretraining, fine-tuning and checkpoints. */
@NullMarked
package org.deepboltzmann.train;

import org.jspecify.annotations.NullMarked;
