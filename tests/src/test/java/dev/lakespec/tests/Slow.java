package dev.lakespec.tests;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A test that runs only in CI or with {@code -Pall}. Any other build names it and says why it is
 * left out.
 */
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(Slow.Condition.class)
public @interface Slow {
  /** Completes "it is left out because it ...". */
  String value();

  final class Condition implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      Slow slow =
          context.getElement().map(element -> element.getAnnotation(Slow.class)).orElse(null);
      if (slow == null || Boolean.getBoolean("lakespec.test.all")) {
        return ConditionEvaluationResult.enabled("not left out");
      }
      String reason =
          "Left out "
              + context.getRequiredTestClass().getSimpleName()
              + context.getTestMethod().map(method -> "." + method.getName()).orElse("")
              + ", which "
              + slow.value()
              + ". `mvn verify -Pall` runs it.";
      System.out.println(reason);
      return ConditionEvaluationResult.disabled(reason);
    }
  }
}
