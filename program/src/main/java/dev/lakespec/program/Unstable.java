package dev.lakespec.program;

import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * The package, type or member is public only because another module of Lakespec needs it. It may
 * change in any release, so a program should not rely on it.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
public @interface Unstable {}
