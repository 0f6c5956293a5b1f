package dev.fairlead.policy;

/** Ends a job's admission at the first rule that it breaks. */
final class Refused extends Exception {
    private static final long serialVersionUID = 1;

    final String reason;

    Refused(String reason, String sentence) {
        super(sentence, null, false, false);
        this.reason = reason;
    }
}
