package org.deepboltzmann.engine.cuda;

/** One allocation of device memory. It never moves, so a graph may point into it. */
final class Buffer implements Address {
  private final Device device;
  private final long address;
  private final Runnable release;
  private volatile boolean freed;

  Buffer(Device device, long address, Runnable release) {
    this.device = device;
    this.address = address;
    this.release = release;
  }

  @Override
  public long value() {
    requireOpen();
    return address;
  }

  void requireOpen() {
    if (freed) {
      throw new IllegalStateException("A resource was used after it was closed.");
    }
  }

  boolean belongsTo(Device owner) {
    return device.equals(owner);
  }

  void free() {
    freed = true;
    device.release(release);
  }
}
