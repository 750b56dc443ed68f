/** Reads a user's tables and arrays as visible units, and writes results in the user's terms. */
@NullMarked
package org.deepboltzmann.data;

import org.jspecify.annotations.NullMarked;
