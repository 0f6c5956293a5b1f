package dev.fairlead.operator.cache;

import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** A short hash that is the same in every process. */
public final class Digest {
    private Digest() {}

    /** Ten hex digits. */
    public static String of(String text) {
        String hex =
                UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
        return hex.substring(hex.length() - 10);
    }
}
