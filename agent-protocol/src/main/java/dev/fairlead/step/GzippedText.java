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

    /** Several times what an object can hold of any real gang. A small archive of zeros could fill the heap. */
    private static final int MOST_UNZIPPED_MIB = 16;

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

    /** Throws if the text is damaged, or would unzip to more than 16 MiB. */
    public static String decode(String encoded) throws IOException {
        try (var gzip =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(encoded)))) {
            byte[] bytes = gzip.readNBytes(MOST_UNZIPPED_MIB << 20);
            if (gzip.read() >= 0) {
                throw new IOException("it unzips to more than " + MOST_UNZIPPED_MIB + " MiB");
            }
            return new String(bytes, UTF_8);
        } catch (IllegalArgumentException notBase64) {
            throw new IOException("it is not base64: " + notBase64.getMessage(), notBase64);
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
