package dev.fairlead.e2e.harness;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests that match patterns such as {@code Gpu*#*Mps*}, or all but the {@link Slow}, and prints a line for each as it ends. */
public final class Runner implements TestExecutionListener {
    private int passed;
    private int failed;
    private int skipped;
    private long started;

    private Runner() {}

    public static void main(String[] arguments) {
        List<Pattern> patterns = Arrays.stream(arguments).map(Runner::glob).toList();
        PostDiscoveryFilter chosen =
                test -> FilterResult.includedIf(!(test.getSource().orElse(null) instanceof MethodSource method)
                        || (patterns.isEmpty()
                                ? !isSlow(method)
                                : patterns.stream()
                                        .anyMatch(pattern -> pattern.matcher(
                                                        nameOf(method) + (isSlow(method) ? " slow" : ""))
                                                .matches())));
        Runner runner = new Runner();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectPackage("dev.fairlead.e2e"))
                                .filters(chosen)
                                .configurationParameter(
                                        ClassOrderer.DEFAULT_ORDER_PROPERTY_NAME,
                                        ClassOrderer.OrderAnnotation.class.getName())
                                .build(),
                        runner);
        if (runner.failed > 0) {
            System.out.println("Logs, events and objects are in " + Checkout.file("e2e/target/failures"));
        }
        System.out.printf("%d passed, %d failed, %d skipped%n", runner.passed, runner.failed, runner.skipped);
        System.exit(
                runner.failed > 0 || runner.passed + ("true".equals(System.getenv("CI")) ? 0 : runner.skipped) == 0
                        ? 1
                        : 0);
    }

    private static boolean isSlow(MethodSource method) {
        return method.getJavaMethod().isAnnotationPresent(Slow.class)
                || method.getJavaClass().isAnnotationPresent(Slow.class);
    }

    private static Pattern glob(String pattern) {
        return Pattern.compile(
                Pattern.quote(pattern.contains("#") ? pattern : pattern + "#*").replace("*", "\\E.*\\Q") + "( slow)?");
    }

    private static String nameOf(MethodSource method) {
        return method.getJavaClass().getSimpleName() + "#" + method.getMethodName();
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        started = System.nanoTime();
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        skipped++;
        System.out.printf("skipped      %s: %s%n", describe(test), reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        long seconds = Math.round((System.nanoTime() - started) / 1e9);
        switch (result.getStatus()) {
            case SUCCESSFUL -> {
                if (test.isTest()) {
                    passed++;
                    System.out.printf("passed %3d s %s%n", seconds, describe(test));
                }
            }
            case ABORTED ->
                executionSkipped(test, result.getThrowable().orElseThrow().getMessage());
            case FAILED -> {
                failed++;
                System.out.printf("FAILED %3d s %s%n", seconds, describe(test));
                explain(result.getThrowable().orElseThrow());
            }
        }
    }

    private static String describe(TestIdentifier test) {
        if (!(test.getSource().orElse(null) instanceof MethodSource method)) {
            return test.getDisplayName();
        }
        boolean parameterised = !test.getDisplayName().startsWith(method.getMethodName());
        return nameOf(method) + (parameterised ? " " + test.getDisplayName() : "");
    }

    private static void explain(Throwable failure) {
        System.out.print(failure.toString().indent(4));
        Arrays.stream(failure.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.fairlead.")
                        && !frame.getClassName().endsWith(".Runner"))
                .forEach(frame -> System.out.printf("        at %s:%d%n", frame.getFileName(), frame.getLineNumber()));
        Arrays.stream(failure.getSuppressed()).forEach(Runner::explain);
    }
}
