package dev.fairlead.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import org.jspecify.annotations.NullMarked;

/**
 * Reads whatever the API server has stored, which bounds an object's size itself. Jackson's own limits are lower: a
 * pod's managedFields hold each variable's name as a key, so one long name would fail every list of pods.
 */
@NullMarked
public final class ApiJson {
    private ApiJson() {}

    public static JsonFactory newFactory() {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .build())
                .build();
    }
}
