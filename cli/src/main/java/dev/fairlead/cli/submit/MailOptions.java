package dev.fairlead.cli.submit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.MailSyntax;
import dev.fairlead.api.MailType;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** --mail-type and --mail-user as the fields of a spec. */
public final class MailOptions {
    private MailOptions() {}

    /** The types of a value of --mail-type as a spec spells them, joined by commas. It refuses any other word. */
    public static String words(String given) {
        List<String> unknown = new ArrayList<>();
        Set<MailType> types = types(given, unknown);
        if (!unknown.isEmpty()) {
            throw InvalidRequestException.notA("a mail type", unknown.getFirst(), "END,FAIL or ALL");
        }
        return types.stream().map(MailType::word).collect(Collectors.joining(","));
    }

    /** Returns warnings. A script whose recipient is a placeholder runs under Slurm, and so runs here, without mail. */
    static List<String> addTo(ObjectNode spec, SbatchOptions options) {
        List<String> warnings = new ArrayList<>();
        Set<MailType> types = types(options, warnings);
        String user = options.get("mail-user").orElse("");
        if (types.isEmpty()) {
            return warnings;
        } else if (!user.isEmpty()
                && (user.length() > MailSyntax.LONGEST_RECIPIENTS || !user.matches(MailSyntax.RECIPIENTS))) {
            return List.of(options.placeOf("mail-user") + " must be up to 8 addresses or user names joined by commas,"
                    + " such as alice@example.org, so no mail is sent");
        }
        types.forEach(type -> spec.withArrayProperty("mailType").add(type.word()));
        if (!user.isEmpty()) {
            spec.put("mailUser", user);
        }
        return warnings;
    }

    /** As in Slurm, a word that is no type is refused only if no other stands beside it. */
    private static Set<MailType> types(SbatchOptions options, List<String> warnings) {
        List<String> unknown = new ArrayList<>();
        Set<MailType> types = types(options.get("mail-type").orElse(""), unknown);
        String place = options.placeOf("mail-type");
        if (types.isEmpty() && !unknown.isEmpty()) {
            throw InvalidRequestException.notA("a mail type", unknown.getFirst(), "END,FAIL or ALL")
                    .at(place);
        }
        unknown.forEach(word -> warnings.add(place + ": " + word + " is no mail type, and is ignored"));
        return types;
    }

    /** Adds the words that are no types to {@code unknown}. */
    private static Set<MailType> types(String words, List<String> unknown) {
        Set<MailType> types = EnumSet.noneOf(MailType.class);
        for (String given : words.split(",", -1)) {
            String word = given.toUpperCase(Locale.ROOT);
            switch (word) {
                case "NONE" -> {
                    unknown.clear();
                    return Set.of();
                }
                case "ALL" ->
                    types.addAll(List.of(
                            MailType.BEGIN, MailType.END, MailType.FAIL, MailType.REQUEUE, MailType.INVALID_DEPEND));
                // There are no burst buffers, so nothing is ever staged out.
                case "", "STAGE_OUT" -> {}
                default ->
                    Stream.of(MailType.values())
                            .filter(type -> type.name().equals(word))
                            .findFirst()
                            .ifPresentOrElse(types::add, () -> unknown.add(given));
            }
        }
        return types;
    }
}
