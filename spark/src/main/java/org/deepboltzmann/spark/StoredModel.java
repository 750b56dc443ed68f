package org.deepboltzmann.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.store.ModelFile;
import org.jspecify.annotations.Nullable;

/** A model as the bytes of its file, which each JVM decodes once. */
final class StoredModel implements Serializable {
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;
  private final String origin;
  private transient @Nullable Dbm decoded;
  private transient @Nullable Broadcast<StoredModel> broadcast;
  private transient @Nullable String application;

  private StoredModel(byte[] bytes, String origin) {
    this.bytes = bytes;
    this.origin = origin;
  }

  static StoredModel of(Dbm model) {
    byte[] bytes =
        inScratchFile(
            file -> {
              ModelFile.write(model, file);
              return Files.readAllBytes(file);
            });
    return new StoredModel(bytes, "The model");
  }

  /** From a file, or a folder's model, on any file system that Spark can reach. */
  static StoredModel read(String name, Configuration hadoop) {
    var given = new org.apache.hadoop.fs.Path(name);
    try {
      FileSystem system = given.getFileSystem(hadoop);
      Refusal.unless(system.exists(given), "%s does not exist: check the name.", name);
      var file = system.getFileStatus(given).isDirectory() ? inFolder(name) : given;
      Refusal.unless(system.exists(file), "%s holds no %s.", name, ModelFile.MODEL_NAME);
      try (InputStream in = system.open(file)) {
        StoredModel stored = new StoredModel(in.readAllBytes(), file.toString());
        stored.dbm(); // A damaged file is refused here, and not in every task.
        return stored;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Under the name that makes the folder one that the command reads too. */
  void write(String folder, Configuration hadoop) {
    var file = inFolder(folder);
    try (OutputStream out = file.getFileSystem(hadoop).create(file)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static org.apache.hadoop.fs.Path inFolder(String folder) {
    return new org.apache.hadoop.fs.Path(folder, ModelFile.MODEL_NAME);
  }

  synchronized Dbm dbm() {
    if (decoded == null) {
      decoded = inScratchFile(file -> decode(Files.write(file, bytes)));
    }
    return decoded;
  }

  private Dbm decode(Path file) {
    try {
      return ModelFile.read(file);
    } catch (BadInputException e) {
      throw new BadInputException(e.message().toString().replace(file.toString(), origin));
    }
  }

  /** One broadcast serves all of an application's jobs, and all copies of the model. */
  synchronized Broadcast<StoredModel> broadcast(JavaSparkContext spark) {
    if (broadcast == null || !spark.sc().applicationId().equals(application)) {
      broadcast = spark.broadcast(this);
      application = spark.sc().applicationId();
    }
    return broadcast;
  }

  private static <T> T inScratchFile(IOFunction<Path, T> job) {
    try {
      Path folder = Files.createTempDirectory("dbm");
      try {
        return job.apply(folder.resolve(ModelFile.MODEL_NAME));
      } finally {
        PathUtils.deleteDirectory(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
