package dev.fairlead.operator.workload;

/** A group cannot have a stand-in as things are. Its pods are told the message, which is a sentence. */
final class NotQueuedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    enum Cause {
        ANNOTATION("InvalidAnnotation"),
        OWNER("OwnerNotReadable"),
        VOLUME("VolumeNotReady"),
        REFUSED("JobRefused");

        final String eventReason;

        Cause(String eventReason) {
            this.eventReason = eventReason;
        }
    }

    final Cause why;

    NotQueuedException(Cause why, String message) {
        super(message, null, false, false);
        this.why = why;
    }

    static NotQueuedException annotation(String pod, String annotation, String fault) {
        return new NotQueuedException(
                Cause.ANNOTATION, "Annotation " + annotation + " of pod " + pod + ": " + fault + ".");
    }
}
