package dev.fairlead.operator.mail;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Those of a site at example.org that also mails to partner.example. */
public record TestMailSettings(
        Optional<String> host,
        int port,
        Tls tls,
        Optional<Path> secretDirectory,
        String from,
        Optional<String> domain,
        Optional<List<String>> allowedDomains,
        boolean ownerOnly)
        implements MailSettings {

    public static final MailSettings NO_SERVER = of(null, 0, Tls.NONE, null, false);

    static MailSettings of(String host, int port, Tls tls, Path secret, boolean ownerOnly) {
        return new TestMailSettings(
                Optional.ofNullable(host),
                port,
                tls,
                Optional.ofNullable(secret),
                "fairlead@example.org",
                Optional.of("example.org"),
                Optional.of(List.of("partner.example")),
                ownerOnly);
    }
}
