/** Pictures and self-contained HTML pages. Nothing here needs fonts, a display or java.desktop. */
@NullMarked
package org.deepboltzmann.report;

import org.jspecify.annotations.NullMarked;
