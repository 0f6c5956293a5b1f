package dev.fairlead.extender;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;

/** Rewrites one response as it streams by. */
interface BodyFilter {
    BodyFilter NONE = chunk -> chunk;

    /** What can be sent on now that this chunk has come, which may be nothing. */
    Buffer next(Buffer chunk) throws IOException;
}
