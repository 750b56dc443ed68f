package org.deepboltzmann.cli;

import picocli.CommandLine.Option;

/** Where a command's random numbers come from. */
final class SeedFlag {
  @Option(names = "--seed", order = 80, paramLabel = "N", description = "The seed (default: 1).")
  long value = 1;
}
