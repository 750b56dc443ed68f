/** The operations that every algorithm is written over, and how an engine is found. */
@NullMarked
package org.deepboltzmann.engine;

import org.jspecify.annotations.NullMarked;
