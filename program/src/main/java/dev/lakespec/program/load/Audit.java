package dev.lakespec.program.load;

import dev.lakespec.program.Unstable;
import java.util.List;

/**
 * The query that counts how the stored rows meet the expectations. Its one row holds the number of
 * rows, and then the passed, failed and NULL counts of each of {@code checked}.
 *
 * @param unchecked the expectations that use a column which the table does not store
 */
@Unstable
public record Audit(String sql, List<Expectation> checked, List<Expectation> unchecked) {}
