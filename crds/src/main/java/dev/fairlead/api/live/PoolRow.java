package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pool, with the nodes that it does not have yet.
 *
 * @param absentNodes what forecasts call the nodes that it could still add, the coming ones first, as a host list
 * @param coming when each node that has been asked for is expected
 * @param retryTime until when no node is asked for; the template's reason says why
 * @param template what a new node will be like
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PoolRow(
        String name,
        int maxNodes,
        String absentNodes,
        List<Long> coming,
        @Nullable Long retryTime,
        NodeRow template) {}
