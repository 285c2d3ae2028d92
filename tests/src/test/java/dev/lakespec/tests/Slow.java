package dev.lakespec.tests;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Optional;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;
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
@AddLifecycleHook(Slow.Condition.class)
public @interface Slow {
  /** Completes "it is left out because it ...". */
  String value();

  /** JUnit and jqwik each have their own way to skip a test, so this class implements both. */
  final class Condition implements ExecutionCondition, SkipExecutionHook {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return context
          .getElement()
          .flatMap(Condition::leaveOut)
          .map(ConditionEvaluationResult::disabled)
          .orElse(ConditionEvaluationResult.enabled("not left out"));
    }

    @Override
    public SkipResult shouldBeSkipped(LifecycleContext context) {
      return context
          .optionalElement()
          .flatMap(Condition::leaveOut)
          .map(SkipResult::skip)
          .orElse(SkipResult.doNotSkip());
    }

    /** Prints and returns why a test class or method is left out, if it is. */
    private static Optional<String> leaveOut(AnnotatedElement test) {
      Slow slow = test.getAnnotation(Slow.class);
      if (slow == null || Boolean.getBoolean("lakespec.test.all")) {
        return Optional.empty();
      }
      String name =
          test instanceof Method method
              ? method.getDeclaringClass().getSimpleName() + "." + method.getName()
              : ((Class<?>) test).getSimpleName();
      String reason =
          "Left out " + name + ", which " + slow.value() + ". `mvn verify -Pall` runs it.";
      System.out.println(reason);
      return Optional.of(reason);
    }
  }
}
