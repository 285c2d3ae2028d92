package dev.lakespec.program.text;

/** The version of this build. */
public final class Version {
  public static final String NUMBER = Resources.lines(Version.class, "version.txt").get(0);

  private Version() {}
}
