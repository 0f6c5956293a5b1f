package dev.fairlead.operator.mail;

import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The chart's values under {@code mail}, as FAIRLEAD_MAIL_* variables. */
public interface MailSettings {
    enum Tls {
        /** Required, and not merely taken if the server offers it. */
        STARTTLS,
        IMPLICIT,
        NONE
    }

    /** Without one, no mail is sent. */
    Optional<String> host();

    @WithDefault("587")
    int port();

    @WithDefault("starttls")
    Tls tls();

    /** Where a Secret is mounted that has {@code username} and {@code password}, or {@code ca.crt}, or all three. */
    Optional<Path> secretDirectory();

    @WithDefault("fairlead@localhost")
    String from();

    /** It makes an address of a user's name, and may be mailed. */
    Optional<String> domain();

    /** The further domains that may be mailed, or {@code *} for all. */
    Optional<List<String>> allowedDomains();

    /** Whether a job may mail only its owner. */
    @WithDefault("false")
    boolean ownerOnly();
}
