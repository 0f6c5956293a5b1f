package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An account or, if it has a user or a namespace, one of its members.
 *
 * @param depth 0 for the root; a member is one deeper than its account
 * @param shares a number, or {@code parent}
 * @param rawUsage in billing-seconds, decayed
 * @param levelFs null for the root and where the shares are the parent's; in JSON, infinity is {@code "Infinity"}
 * @param fairShare null for an account
 * @param limitMinutes its GrpTRESMins
 * @param usedMinutes the resource-minutes that count against its limits, decayed
 * @param runningMinutes the resource-minutes that its running jobs have left until their time limits
 * @param partition null unless it is a member's entry for that partition alone
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ShareRow(
        String account,
        @Nullable String user,
        @Nullable String namespace,
        int depth,
        String shares,
        double normShares,
        double rawUsage,
        double normUsage,
        double effectiveUsage,
        @Nullable Double levelFs,
        @Nullable Double fairShare,
        Map<String, Double> limitMinutes,
        Map<String, Double> usedMinutes,
        Map<String, Double> runningMinutes,
        @Nullable String partition) {
    public ShareRow(
            String account,
            @Nullable String user,
            @Nullable String namespace,
            int depth,
            String shares,
            double normShares,
            double rawUsage,
            double normUsage,
            double effectiveUsage,
            @Nullable Double levelFs,
            @Nullable Double fairShare,
            Map<String, Double> limitMinutes,
            Map<String, Double> usedMinutes,
            Map<String, Double> runningMinutes) {
        this(
                account,
                user,
                namespace,
                depth,
                shares,
                normShares,
                rawUsage,
                normUsage,
                effectiveUsage,
                levelFs,
                fairShare,
                limitMinutes,
                usedMinutes,
                runningMinutes,
                null);
    }
}
