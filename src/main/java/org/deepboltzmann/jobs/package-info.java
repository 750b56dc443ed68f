/** Whole tasks: the demo, the doctor, the paper's tables, downloads. */
@NullMarked
package org.deepboltzmann.jobs;

import org.jspecify.annotations.NullMarked;
