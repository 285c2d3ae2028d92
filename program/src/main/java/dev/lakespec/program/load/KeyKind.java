package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;

/** The three kinds of key. */
@Unstable
public enum KeyKind {
  PRIMARY,
  UNIQUE,
  FOREIGN
}
