/** What fitting a predictor and using one share: its features, and its forward pass. */
package org.deepboltzmann.internal.predict;
