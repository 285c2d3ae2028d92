package dev.lakespec.runtime.internal.lake;

import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Opening;
import dev.lakespec.runtime.internal.quiet.QuietRun;
import dev.lakespec.runtime.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A running engine, with the locks and the lease that keep other processes away from its lake. */
public final class LockedEngine implements AutoCloseable {
  private final List<LakeLock> locks;
  private final Engine engine;
  private final Path project;
  private final LakeAddress address;

  private LockedEngine(List<LakeLock> locks, Engine engine, Path project, LakeAddress address) {
    this.address = address;
    this.locks = locks;
    this.engine = engine;
    this.project = project;
  }

  public static LockedEngine open(Path projectFolder, LakeAddress address, Opening opening) {
    if (address.engine() instanceof EngineSpec.Unreachable unreachable) {
      throw new LakeFailure(unreachable.reason(), unreachable.hint());
    }
    List<LakeLock> locks = new ArrayList<>();
    boolean opened = false;
    try {
      Path project = projectFolder.toRealPath();
      lock(project, address, opening.purpose(), locks);
      opening
          .progress()
          .starting(
              address.engine() instanceof EngineSpec.OwnSession ? "starting Spark" : "connecting",
              0,
              0);
      LockedEngine locked =
          new LockedEngine(locks, opening.starter().start(project, address), project, address);
      locked.takeLease(opening);
      opened = true;
      return locked;
    } catch (IOException failure) {
      throw LakeFailure.of(failure);
    } finally {
      if (!opened) {
        locks.forEach(LakeLock::close);
      }
    }
  }

  /** Adds each lock to {@code locks} as it is taken. */
  private static void lock(Path project, LakeAddress address, String purpose, List<LakeLock> locks)
      throws IOException {
    Path local = project.resolve(address.localFolder());
    locks.add(LakeLock.take(local, purpose));
    Files.writeString(local.resolveSibling(".gitignore"), "*\n");
    // Two projects or clones may share a root of their own choosing.
    String shared = Location.folder(Location.bound(address.recordsFolder(), project.toString()));
    if (address.engine() instanceof EngineSpec.OwnSession own
        && own.sharesRoot()
        && address.leaseFolder() == null
        && shared.startsWith("/")) {
      locks.add(LakeLock.take(Path.of(shared), purpose));
    }
  }

  /** Runs without an engine, if it is known that nothing is new. */
  public static Optional<Results> runQuietly(
      Path projectFolder, Program program, String purpose, Supplier<Optional<String>> commit) {
    List<LakeLock> locks = new ArrayList<>();
    try {
      Path project = projectFolder.toRealPath();
      QuietRun quiet = new QuietRun(program, project);
      if (!quiet.hasNote()) {
        return Optional.empty();
      }
      lock(project, program.address(), purpose, locks);
      return quiet.run(commit);
    } catch (IOException failure) {
      throw LakeFailure.of(failure);
    } finally {
      locks.forEach(LakeLock::close);
    }
  }

  private void takeLease(Opening opening) {
    try {
      Optional.ofNullable(address.leaseFolder())
          .ifPresent(folder -> engine.lease(folder, opening.purpose(), opening.progress()));
    } catch (LakeFailure refused) {
      engine.close();
      throw refused;
    }
  }

  public Engine engine() {
    QuietRun.forget(project, address);
    return engine;
  }

  /** The real path of the project folder. */
  public Path project() {
    return project;
  }

  @Override
  public void close() {
    try {
      engine.close();
    } finally {
      locks.forEach(LakeLock::close);
    }
  }
}
