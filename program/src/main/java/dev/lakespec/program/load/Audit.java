package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import java.util.List;

/**
 * The query that checks the stored rows against the expectations. It returns one row: the total
 * number of rows, and then the passed, failed and NULL counts of each expectation in {@code
 * checked}.
 *
 * @param unchecked the expectations that use a column which the table does not store
 */
@Unstable
public record Audit(String sql, List<Expectation> checked, List<Expectation> unchecked) {}
