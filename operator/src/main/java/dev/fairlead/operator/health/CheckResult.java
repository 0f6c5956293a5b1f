package dev.fairlead.operator.health;

/** What one run of a check has come to. */
sealed interface CheckResult {
    record Passed() implements CheckResult {}

    record Failed(String reason) implements CheckResult {}

    /** Its container could not start, or not in time, which says nothing of the node. */
    record NotStarted(String reason) implements CheckResult {}
}
