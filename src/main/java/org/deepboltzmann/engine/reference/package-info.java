/** Plain loops in double precision: the definition that the fast engines are checked against. */
@NullMarked
package org.deepboltzmann.engine.reference;

import org.jspecify.annotations.NullMarked;
