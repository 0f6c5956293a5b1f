package dev.fairlead.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Text that lists a wide gang's nodes, made small enough for Kubernetes, which allows 1.5 MB in an object and 256 KiB in
 * its annotations.
 */
public final class GzippedText {
    private static final int LONGEST_PLAIN = 64 << 10;

    /** The first three bytes of every gzip stream, in base64. */
    private static final String MAGIC = "H4sI";

    private GzippedText() {}

    /** Gzipped, and then in base64. */
    public static String encode(String text) {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(text.getBytes(UTF_8));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    public static String decode(String encoded) throws IOException {
        try (var gzip =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(encoded)))) {
            return new String(gzip.readAllBytes(), UTF_8);
        }
    }

    /** For text that cannot itself begin as encoded text does. */
    public static String encodeIfLong(String text) {
        return text.length() > LONGEST_PLAIN ? encode(text) : text;
    }

    /** Undoes {@link #encodeIfLong}. */
    public static String decodeIfEncoded(String text) throws IOException {
        return text.startsWith(MAGIC) ? decode(text) : text;
    }
}
