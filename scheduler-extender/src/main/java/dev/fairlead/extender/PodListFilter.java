package dev.fairlead.extender;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import dev.fairlead.api.ApiJson;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;

/**
 * Leaves the waiting pods out of a list, and keeps every other byte. It holds one pod at a time, since the API server
 * answers an informer's first list with all the cluster's pods at once, whatever limit was asked for.
 */
final class PodListFilter implements BodyFilter {
    private static final JsonFactory JSON = ApiJson.newFactory();

    /** How deep the items lie, which are the only array of a PodList itself. */
    private static final int ITEMS = 2;

    private final JsonParser parser;
    private Buffer unread = Buffer.buffer();

    /** Where {@link #unread} begins in the response. */
    private long offset;

    /** How much of {@link #unread} has been passed on or dropped. */
    private int taken;

    private String separator = "";

    PodListFilter() throws IOException {
        parser = JSON.createNonBlockingByteArrayParser();
    }

    @Override
    public Buffer next(Buffer chunk) throws IOException {
        unread.appendBuffer(chunk);
        ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(chunk.getBytes(), 0, chunk.length());
        Buffer passed = Buffer.buffer();
        for (JsonToken token = parser.nextToken(); token != JsonToken.NOT_AVAILABLE; token = parser.nextToken()) {
            JsonStreamContext inside = parser.getParsingContext();
            int depth = inside.getNestingDepth();
            if ((token == JsonToken.START_ARRAY && depth == ITEMS) || inside.inRoot()) {
                passed.appendBytes(take(0));
            } else if (token == JsonToken.END_OBJECT && depth == ITEMS && inside.inArray()) {
                pass(take(0), passed);
            } else if (token == JsonToken.START_OBJECT
                    && depth == ITEMS + 1
                    && inside.getParent().inArray()) {
                var _ = take(1);
            }
        }
        if (taken > 0) {
            unread = Buffer.buffer(unread.getBytes(taken, unread.length()));
            offset += taken;
            taken = 0;
        }
        return passed;
    }

    /** Takes what the parser has read, but for so many bytes at the end. */
    private byte[] take(int left) {
        int from = taken;
        taken = (int) (parser.currentLocation().getByteOffset() - offset) - left;
        return unread.getBytes(from, taken);
    }

    private void pass(byte[] item, Buffer passed) throws IOException {
        try (JsonParser pod = JSON.createParser(item)) {
            pod.nextToken();
            if (!WaitingPods.isWaiting(pod)) {
                passed.appendString(separator).appendBytes(item);
                separator = ",";
            }
        }
    }
}
