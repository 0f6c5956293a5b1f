package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.fairlead.api.CardAction;
import dev.fairlead.api.IdleGpus;
import dev.fairlead.api.PartitionSpec;
import dev.fairlead.api.ShardMemory;
import dev.fairlead.request.InvalidRequestException;
import java.time.Duration;

/**
 * What a partition does about jobs that leave their cards idle, or take more than their part of a card's memory.
 *
 * @param idleAfter for how long all of a job's cards must have been idle
 */
public record CardUsePolicy(Duration idleAfter, Response idle, Response shardMemory) {
    public static final CardUsePolicy DEFAULT = new CardUsePolicy(
            Duration.ofMinutes(30),
            new Response(CardAction.REPORT, Duration.ofMinutes(15)),
            new Response(CardAction.REPORT, Duration.ofSeconds(30)));

    /** The grace is the time from the warning to the end, if the action is to cancel. */
    public record Response(CardAction action, Duration grace) {}

    static CardUsePolicy read(PartitionSpec spec) {
        IdleGpus idle = requireNonNullElseGet(spec.idleGpus, IdleGpus::new);
        ShardMemory memory = requireNonNullElseGet(spec.shardMemory, ShardMemory::new);
        Duration after = Fields.span("idleGpus.after", idle.after).orElse(DEFAULT.idleAfter);
        if (after.isZero()) {
            throw new InvalidRequestException("must be more than nothing, such as 30m").at("spec.idleGpus.after");
        }
        return new CardUsePolicy(
                after,
                new Response(
                        requireNonNullElse(idle.action, DEFAULT.idle.action),
                        Fields.span("idleGpus.grace", idle.grace).orElse(DEFAULT.idle.grace)),
                new Response(
                        requireNonNullElse(memory.action, DEFAULT.shardMemory.action),
                        Fields.span("shardMemory.grace", memory.grace).orElse(DEFAULT.shardMemory.grace)));
    }
}
