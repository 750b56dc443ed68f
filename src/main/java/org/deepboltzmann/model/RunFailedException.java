package org.deepboltzmann.model;

/** A job with valid input could not finish: a device fault, too little memory, a full disk. */
public final class RunFailedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public RunFailedException(String message) {
    super(message);
  }

  public RunFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
