/** Models over Spark's DataFrames, and AIS and sweeps across its executors. */
@NullMarked
package org.deepboltzmann.spark;

import org.jspecify.annotations.NullMarked;
