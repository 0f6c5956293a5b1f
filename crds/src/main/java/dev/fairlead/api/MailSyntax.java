package dev.fairlead.api;

/** What {@code spec.mailUser} may hold, in patterns that Java and the API server read alike. */
public final class MailSyntax {
    /** An address, or a user's name. It has no % or !, by which some servers relay to another domain. */
    public static final String RECIPIENT = "\\w[\\w+=-]*(\\.[\\w+=-]+)*(@[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)*)?";

    /** Up to eight, joined by commas. */
    public static final String RECIPIENTS = RECIPIENT + "(," + RECIPIENT + "){0,7}";

    public static final int LONGEST_RECIPIENTS = 512;

    private MailSyntax() {}
}
