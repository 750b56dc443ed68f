/** The {@code dbm} command: each subcommand parses its flags, calls the library and prints. */
@NullMarked
package org.deepboltzmann.cli;

import org.jspecify.annotations.NullMarked;
