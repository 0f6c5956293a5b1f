package dev.fairlead.cli.kube;

/** The cluster refused, or could not be asked. It is shown as it is, with no stack trace. */
public class KubeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int code;

    public KubeException(String message) {
        this(0, message);
    }

    public KubeException(int code, String message) {
        super(message);
        this.code = code;
    }

    /** The HTTP status, or 0 if there was no answer. */
    public int code() {
        return code;
    }

    public boolean isForbidden() {
        return code == 403;
    }

    public boolean isNotFound() {
        return code == 404;
    }

    /** The object exists already, or has changed. */
    public boolean isConflict() {
        return code == 409;
    }

    /** Whether the same request may succeed later: there was no answer, or the server was busy, behind or at fault. */
    boolean isTransient() {
        return code == 0 || code == 410 || code == 429 || code >= 500;
    }

    /** The message as a user should read it: of a refusal by one of Fairlead's admission policies, only the cause. */
    public String sentence() {
        return getMessage().replaceFirst("^.*?Policy 'fairlead-[\\w-]+' with binding '[^']*' denied request: ", "");
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
