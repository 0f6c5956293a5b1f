package dev.fairlead.request;

import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of one option.
 *
 * @param reason why it is not honoured, for the user
 * @param exception of a refused option, the uses that are accepted all the same
 */
record Verdict(Kind kind, String reason, @Nullable Accepted exception) {
    /** The test is given the option's value, and all options. */
    record Accepted(BiPredicate<String, SbatchOptions> test, Verdict verdict) {}

    enum Kind {
        HONOURED,
        /** It affects only speed, place, time of start or bookkeeping. */
        HARMLESS,
        /** It describes an allocation, and Slurm's steps pass over it too. */
        OF_THE_JOB,
        /** It can change which programs run, what they see or how they end. */
        REFUSED
    }

    static final Verdict HONOURED = new Verdict(Kind.HONOURED, "", null);
    static final Verdict OF_THE_JOB = new Verdict(Kind.OF_THE_JOB, "it is for a job, and a step has its job's", null);

    static Verdict harmless(String reason) {
        return new Verdict(Kind.HARMLESS, reason, null);
    }

    static Verdict refused(String reason) {
        return new Verdict(Kind.REFUSED, reason, null);
    }

    /** These values ask for what Fairlead does. The pattern is matched in any letter case. */
    Verdict unlessValueIs(String pattern) {
        return unlessValueIs(pattern, HONOURED);
    }

    Verdict unlessValueIs(String pattern, Verdict then) {
        return unless((value, _) -> value.matches("(?is)" + pattern), then);
    }

    Verdict unless(BiPredicate<String, SbatchOptions> test, Verdict then) {
        return new Verdict(kind, reason, new Accepted(test, then));
    }

    /** That on the option with this value, among these. */
    Verdict on(String value, SbatchOptions all) {
        return exception != null && exception.test.test(value, all) ? exception.verdict : this;
    }
}
