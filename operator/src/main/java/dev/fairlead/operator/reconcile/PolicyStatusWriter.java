package dev.fairlead.operator.reconcile;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.AccountStatus;
import dev.fairlead.api.QosStatus;
import dev.fairlead.api.ReconciledStatus;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.Tres;
import dev.fairlead.translation.Rulebook;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Stores the statuses of all policy objects. The usage in an Account's or a Qos' decays all day, so a change of those
 * figures alone waits for its turn. Any other change is stored at once.
 */
public final class PolicyStatusWriter {
    /** How often an object's figures are compared with its status. */
    private static final Duration REFRESH = Duration.ofSeconds(15);

    private static final Duration AFTER_CONFLICT = Duration.ofSeconds(1);

    private final KubernetesSerialization json;
    private final ApiServer server;
    private final FigureWriteLimiter limiter = new FigureWriteLimiter();

    public PolicyStatusWriter(ApiServer server, KubernetesSerialization json) {
        this.server = server;
        this.json = json;
    }

    /** Says how soon to come back. */
    <R extends CustomResource<?, S>, S extends ReconciledStatus> Duration write(
            R object, S status, Policy policy, Instant now) {
        if (json.asJson(status).equals(json.asJson(object.getStatus()))) {
            return REFRESH;
        }
        if (canWait(object.getStatus(), status, Rulebook.nameOf(object), policy)) {
            Duration delay = limiter.acquire(object.getMetadata().getUid(), now);
            if (delay.isPositive()) {
                // The SDK's timer rounds down to milliseconds.
                return delay.compareTo(REFRESH) < 0 ? delay.plusMillis(1) : REFRESH;
            }
        }
        R next = json.clone(object);
        next.setStatus(status);
        try {
            server.updateStatus(next);
            return REFRESH;
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isOutdated(e)) {
                throw e;
            }
            return AFTER_CONFLICT;
        }
    }

    private static boolean canWait(ReconciledStatus stored, ReconciledStatus next, String name, Policy policy) {
        if (stored.observedGeneration != next.observedGeneration || !stored.conditions.equals(next.conditions)) {
            return false;
        }
        if (stored instanceof AccountStatus before && next instanceof AccountStatus after) {
            Tres budget = policy.accounts()
                    .find(name)
                    .map(account -> account.terms().limits().grpTresMins())
                    .orElse(Tres.NONE);
            return inSameTenth(budget, before.tresMinutes, after.tresMinutes);
        }
        if (stored instanceof QosStatus before && next instanceof QosStatus after) {
            Tres budget = Optional.ofNullable(policy.qos().get(name))
                    .map(qos -> qos.limits().grpTresMins())
                    .orElse(Tres.NONE);
            return inSameTenth(budget, before.tresMinutes, after.tresMinutes);
        }
        return false;
    }

    /** A budget that runs out stops jobs, so the status shows each tenth of it at once. */
    private static boolean inSameTenth(Tres budget, @Nullable String before, @Nullable String after) {
        return budget.asMap().entrySet().stream()
                .allMatch(limit -> tenthsUsed(before, limit.getKey(), limit.getValue())
                        == tenthsUsed(after, limit.getKey(), limit.getValue()));
    }

    private static int tenthsUsed(@Nullable String tresMinutes, String resource, double limit) {
        Matcher used = Pattern.compile("(?:^|,)" + Pattern.quote(resource) + "=(\\d+)")
                .matcher(requireNonNullElse(tresMinutes, ""));
        return used.find() ? (int) Math.min(10, 10 * Double.parseDouble(used.group(1)) / limit) : 0;
    }
}
