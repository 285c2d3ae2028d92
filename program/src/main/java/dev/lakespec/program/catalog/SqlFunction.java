package dev.lakespec.program.catalog;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.types.Column;
import dev.lakespec.program.types.SqlType;
import java.util.List;

/** The stored function behind a mask or a row filter. Two of one name are the same. */
public record SqlFunction(ObjectName name, List<Column> parameters, SqlType result, String body) {}
