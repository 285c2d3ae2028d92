package dev.lakespec.program.plan;

import java.util.List;

/**
 * What a reviewer sees of a change to a spec.
 *
 * @param plan the steps that change tables and views
 * @param ruleChanges the edits that need no step, but change what the next run loads
 */
public record Review(Plan plan, List<RuleChange> ruleChanges) {}
