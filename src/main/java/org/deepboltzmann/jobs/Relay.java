package org.deepboltzmann.jobs;

import java.util.HashSet;
import java.util.Set;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Setting;

/** Stands between a part of a sweep and its listener. Spelling and cancelling always pass. */
abstract class Relay implements Listener {
  final Listener listener;

  Relay(Listener listener) {
    this.listener = listener;
  }

  @Override
  public String spell(Setting.Use setting) {
    return listener.spell(setting);
  }

  @Override
  public boolean cancelled() {
    return listener.cancelled();
  }

  /** Passes nothing else. */
  static final class Mute extends Relay {
    Mute(Listener listener) {
      super(listener);
    }
  }

  /** Drops what it has passed before, since most candidates read the data alike. */
  static final class Once extends Relay {
    private final Set<String> said = new HashSet<>();

    Once(Listener listener) {
      super(listener);
    }

    @Override
    public void progress(String task, long done, long total) {
      listener.progress(task, done, total);
    }

    @Override
    public void note(String message) {
      if (said.add(message)) {
        listener.note(message);
      }
    }

    @Override
    public void warning(String message) {
      if (said.add(message)) {
        listener.warning(message);
      }
    }
  }
}
