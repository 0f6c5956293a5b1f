package dev.fairlead.operator.mail;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.MailSyntax;
import dev.fairlead.translation.Person;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who gets a job's mail.
 *
 * @param refusals a sentence for each that the job names, or implies, and that gets none
 */
record Recipients(List<String> addresses, List<String> refusals) {
    private static final Pattern RECIPIENT = Pattern.compile(MailSyntax.RECIPIENT);

    static Recipients of(BatchJobSpec spec, @Nullable Person owner, MailSettings settings) {
        if (settings.host().isEmpty()) {
            return nobody("this cluster has no mail server; an administrator can name one in the chart's mail.host");
        }
        List<String> owners = addressesOf(owner, settings);
        if (spec.mailUser == null) {
            return owners.stream()
                    .filter(address -> isInAllowedDomain(address, settings))
                    .findFirst()
                    .map(address -> new Recipients(List.of(address), List.of()))
                    .orElseGet(() -> nobody("the job's owner has no address that may be mailed; give --mail-user"));
        }
        List<String> addresses = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        for (String name : spec.mailUser.split(",", -1)) {
            String address = address(name, settings).orElse(null);
            String refusal = "No mail is sent to " + name + ": ";
            if (address == null) {
                refusals.add(refusal + "it is not a whole address, such as alice@example.org.");
            } else if (!isInAllowedDomain(address, settings)) {
                refusals.add(refusal + "this cluster mails only to "
                        + String.join(", ", allowedDomains(settings).toList()) + ".");
            } else if (settings.ownerOnly() && owners.stream().noneMatch(address::equalsIgnoreCase)) {
                refusals.add(refusal + "this cluster mails only to a job's owner.");
            } else if (addresses.stream().noneMatch(address::equalsIgnoreCase)) {
                addresses.add(address);
            }
        }
        return new Recipients(addresses, refusals);
    }

    private static Recipients nobody(String why) {
        return new Recipients(List.of(), List.of("No mail is sent: " + why + "."));
    }

    /** Names that are addresses already come first. Of the others, only the short name is a login of the site. */
    private static List<String> addressesOf(@Nullable Person owner, MailSettings settings) {
        if (owner == null) {
            return List.of();
        }
        return Stream.concat(
                        owner.kubernetesUsers().stream().filter(name -> name.contains("@")), Stream.of(owner.name()))
                .flatMap(name -> address(name, settings).stream())
                .toList();
    }

    private static Optional<String> address(String name, MailSettings settings) {
        if (name.length() > MailSyntax.LONGEST_RECIPIENTS
                || !RECIPIENT.matcher(name).matches()) {
            return Optional.empty();
        }
        return name.contains("@") ? Optional.of(name) : settings.domain().map(domain -> name + "@" + domain);
    }

    private static boolean isInAllowedDomain(String address, MailSettings settings) {
        String domain = address.substring(address.indexOf('@') + 1).toLowerCase(Locale.ROOT);
        return allowedDomains(settings).anyMatch(allowed -> allowed.equals("*") || allowed.equals(domain));
    }

    private static Stream<String> allowedDomains(MailSettings settings) {
        return Stream.concat(settings.domain().stream(), settings.allowedDomains().orElse(List.of()).stream())
                .map(domain -> domain.toLowerCase(Locale.ROOT))
                .distinct();
    }
}
