package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.List;

/**
 * The stored function that implements a mask or a row filter. Two functions with the same name have
 * the same definition.
 */
public record SqlFunction(ObjectName name, List<Column> parameters, SqlType result, String body) {}
