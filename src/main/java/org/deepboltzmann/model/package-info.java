/** The immutable model, and the vocabulary that data and engines share. */
@NullMarked
package org.deepboltzmann.model;

import org.jspecify.annotations.NullMarked;
