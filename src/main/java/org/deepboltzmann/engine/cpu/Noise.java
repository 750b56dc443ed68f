package org.deepboltzmann.engine.cpu;

/** What all the draws of one operation share: Philox's key and its last two counter words. */
record Noise(long seed, int step, int site) {}
