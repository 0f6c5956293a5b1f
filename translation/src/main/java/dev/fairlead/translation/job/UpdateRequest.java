package dev.fairlead.translation.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fairlead.array.TaskSet;
import dev.fairlead.request.InvalidRequestException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The request {@code update [TASKS] FIELD=VALUE... [#ANYTHING]}. A value has a space, # or % as in a URL. With the verb
 * {@code extend}, which the admission policy guards, it may also raise the limit of a task that has started.
 *
 * @param tasks null for the whole job
 */
public record UpdateRequest(boolean mayExtend, @Nullable TaskSet tasks, Map<JobField, String> fields) {
    private static final Pattern FORM = Pattern.compile("(?s)\\s*(update|extend)(\\s[^#]*)?(?:#.*)?");

    public static boolean isOne(String request) {
        return FORM.matcher(request).matches();
    }

    /** Throws an IllegalArgumentException that says what is wrong. */
    public static UpdateRequest parse(String request) {
        Matcher form = FORM.matcher(request);
        if (!form.matches() || form.group(2) == null || !form.group(2).contains("=")) {
            throw new IllegalArgumentException("an update names fields, as in 'update timeLimit=2h nice=10'");
        }
        List<String> words = List.of(form.group(2).strip().split("\\s+", -1));
        TaskSet tasks = words.getFirst().contains("=") ? null : TaskSet.parse(words.getFirst());
        Map<JobField, String> fields = new EnumMap<>(JobField.class);
        for (String word : words.subList(tasks == null ? 0 : 1, words.size())) {
            String[] pair = word.split("=", 2);
            if (pair.length < 2) {
                throw InvalidRequestException.notA("FIELD=VALUE", word, "comment=two%20words");
            }
            fields.put(JobField.named(pair[0]), decoded(pair[1]));
        }
        return new UpdateRequest(form.group(1).equals("extend"), tasks, fields);
    }

    /** The fields and values, as they follow the verb and the tasks. */
    public static String textOf(Map<JobField, String> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey().word() + "="
                        + URLEncoder.encode(field.getValue(), UTF_8).replace("+", "%20"))
                .collect(joining(" "));
    }

    private static String decoded(String value) {
        try {
            return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException unreadable) {
            throw InvalidRequestException.notA("a value with its % written as %25", value, "job-%25j.out");
        }
    }
}
