/** Model files, the safetensors container under them, and the lock on a training folder. */
@NullMarked
package org.deepboltzmann.store;

import org.jspecify.annotations.NullMarked;
