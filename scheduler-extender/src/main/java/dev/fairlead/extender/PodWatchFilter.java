package dev.fairlead.extender;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.fairlead.api.ApiJson;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.parsetools.RecordParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Leaves the waiting pods out of a watch, which has one event to a line. A pod that is modified and waits may have just
 * lost its allocation, so it is reported as deleted. An informer ignores the deletion of a pod that it does not know,
 * and takes the modification of one for its addition, so nothing has to be remembered here.
 */
final class PodWatchFilter implements BodyFilter {
    private static final JsonFactory JSON = ApiJson.newFactory();

    private final List<Buffer> lines = new ArrayList<>();
    private final RecordParser splitter = RecordParser.newDelimited("\n", lines::add);

    @Override
    public Buffer next(Buffer chunk) throws IOException {
        splitter.handle(chunk);
        Buffer passed = Buffer.buffer(chunk.length());
        for (Buffer line : lines) {
            pass(line.getBytes(), passed);
        }
        lines.clear();
        return passed;
    }

    private static void pass(byte[] line, Buffer passed) throws IOException {
        try (JsonParser event = JSON.createParser(line)) {
            event.nextToken();
            String type = "type".equals(event.nextFieldName()) ? event.nextTextValue() : null;
            if (type == null || !"object".equals(event.nextFieldName())) {
                throw new IOException("a watch event does not consist of a type and then an object");
            }
            event.nextToken();
            int object = (int) event.currentTokenLocation().getByteOffset();
            boolean modified = type.equals("MODIFIED");
            if (!((modified || type.equals("ADDED")) && WaitingPods.isWaiting(event))) {
                passed.appendBytes(NodePinning.apply(line)).appendString("\n");
            } else if (modified) {
                passed.appendString("{\"type\":\"DELETED\",\"object\":")
                        .appendBytes(line, object, line.length - object)
                        .appendString("\n");
            }
        }
    }
}
