package dev.fairlead.translation.job;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.MailSyntax;
import dev.fairlead.api.MailType;
import dev.fairlead.dependency.Dependency;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.translation.Moments;
import dev.fairlead.translation.slurm.Names;
import dev.fairlead.translation.slurm.Quantities;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.stream.Stream;

/** Checks the values of an update. They come in an annotation, so the CRD's rules have not checked them. */
final class FieldValues {
    private static final int MOST_NICE = 2_147_483_645;
    private static final int MOST_COUNT = 1_000_000;

    private FieldValues() {}

    /**
     * The value as it is stored. What makes up the request for resources is checked when the job is read.
     *
     * @throws InvalidRequestException with the field's name
     */
    static String checked(JobField field, String value, Instant now) {
        try {
            if (value.length() > longest(field)) {
                throw new InvalidRequestException("may have at most " + longest(field) + " characters");
            } else if (value.indexOf(0) >= 0) {
                throw new InvalidRequestException("cannot hold a zero byte");
            }
            return switch (field) {
                case TIME_LIMIT -> isRelative(value) ? span(value) : limit(value);
                case CPUS -> optional(field, value, now);
                case ACCOUNT, QOS -> Names.requireValid(value);
                case PARTITION ->
                    Stream.of(value.split(",", -1)).map(Names::requireValid).collect(joining(","));
                default -> value.isEmpty() ? value : optional(field, value, now);
            };
        } catch (IllegalArgumentException unreadable) {
            throw new InvalidRequestException(String.valueOf(unreadable.getMessage())).at(field.word());
        }
    }

    /** Whether it adds to a time limit or takes from it. */
    static boolean isRelative(String timeLimit) {
        return timeLimit.startsWith("+") || timeLimit.startsWith("-");
    }

    static MailType mailType(String word) {
        return Stream.of(MailType.values())
                .filter(type -> type.word().equals(word))
                .findFirst()
                .orElseThrow(() -> InvalidRequestException.notA("a mail type", word, "End,Fail"));
    }

    private static int longest(JobField field) {
        return switch (field) {
            case DEPENDENCY -> 16_384;
            case NODE_LIST, EXCLUDE, WORKING_DIRECTORY, OUTPUT, ERROR, INPUT -> 4096;
            case MAIL_USER -> MailSyntax.LONGEST_RECIPIENTS;
            default -> 1024;
        };
    }

    private static String optional(JobField field, String value, Instant now) {
        return switch (field) {
            case NICE -> number(value, 0, MOST_NICE);
            case ARRAY_THROTTLE -> number(value, 0, MOST_COUNT);
            case TASKS, TASKS_PER_NODE, CPUS_PER_TASK, CPUS_PER_GPU, MIN_CPUS, CPUS -> number(value, 1, MOST_COUNT);
            case TIME_MIN -> limit(value);
            case RESERVATION -> Names.requireValid(value);
            case BEGIN, DEADLINE -> time(value, now);
            case DEPENDENCY -> {
                var _ = Dependency.parse(value);
                yield value;
            }
            case WORKING_DIRECTORY -> matching("(?s)/.*", value, "an absolute path", "/home/alice");
            case NO_REQUEUE -> matching("true|false", value, "an answer", "true or false");
            case MAIL_TYPE ->
                Stream.of(value.split(",", -1))
                        .map(word -> mailType(word).word())
                        .distinct()
                        .collect(joining(","));
            case MAIL_USER -> matching(MailSyntax.RECIPIENTS, value, "up to 8 addresses", "alice@example.org");
            default -> value;
        };
    }

    private static String limit(String value) {
        return Quantities.ofTime(TimeLimit.parse(value));
    }

    private static String span(String value) {
        var _ = TimeLimit.parseDuration(value.substring(1));
        return value;
    }

    private static String number(String value, int least, int most) {
        if (!value.matches("\\d{1,10}") || Long.parseLong(value) < least || Long.parseLong(value) > most) {
            throw InvalidRequestException.notA("a number from " + least + " to " + most, value, "4");
        }
        return Integer.valueOf(value).toString();
    }

    /** A span counts from the update, and not from the submission. */
    private static String time(String value, Instant now) {
        String example = "2030-01-31T18:00:00Z or now+2h";
        matching("now(\\+(\\d{1,6}[dhms]){1,4})?|\\d{4}-.*", value, "a time", example);
        try {
            return Moments.parse(value, now).toString();
        } catch (DateTimeException unreadable) {
            throw InvalidRequestException.notA("a time", value, example);
        }
    }

    private static String matching(String pattern, String value, String what, String example) {
        if (!value.matches(pattern)) {
            throw InvalidRequestException.notA(what, value, example);
        }
        return value;
    }
}
