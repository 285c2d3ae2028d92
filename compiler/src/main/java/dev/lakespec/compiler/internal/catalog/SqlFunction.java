package dev.lakespec.compiler.internal.catalog;

import dev.lakespec.compiler.internal.schema.Column;
import dev.lakespec.compiler.internal.schema.SqlType;
import java.util.List;

/** The stored function behind a mask or a row filter. Two of one name are the same. */
public record SqlFunction(ObjectName name, List<Column> parameters, SqlType result, String body) {}
