package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.program.types.Column;
import java.util.List;

/**
 * A table, view or file set that a query reads.
 *
 * @param name the name that its columns may be qualified with
 * @param files whether it is a file set, which has hidden columns
 */
public record Input(List<String> name, List<Column> columns, boolean files) {}
