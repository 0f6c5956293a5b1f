package dev.fairlead.plugin;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.cluster.GpuPod;
import dev.fairlead.plugin.driver.FoundCard;
import dev.fairlead.plugin.handoff.Offer;
import dev.fairlead.plugin.inject.Injection;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Each card's mode, health, use and jobs. Every scrape fills a registry of its own, so no series outlives its card or
 * job. {@code UUID} and {@code GPU_I_ID} are spelt as DCGM's exporter spells them, so that the two can be joined.
 */
final class Metrics {
    private enum Metric {
        INFO("Always 1; the labels describe the card."),
        HEALTHY("1 if the card is in service, or else 0 with the reason."),
        MODE("1 for the mode in which the card serves now: idle, gpu, shard or mps."),
        SHARES("How many shards or MPS shares the card has."),
        ALLOCATED_RATIO("The part of the card that jobs hold."),
        JOB_RATIO("The part of the card that this job holds."),
        NODE_READY("1 if the node serves with all that it should have, or else 0 with the first reason.");

        final String help;

        Metric(String help) {
            this.help = help;
        }
    }

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private Metrics() {}

    /** In Prometheus' text format. A node whose driver has never worked has only its inventory's series. */
    static String scrape(String node, Offer offer, List<GpuPod> gpuPods, Optional<GpuInventory> inventory) {
        var metrics = new Metrics();
        offer.cards().forEach(card -> metrics.describeCard(node, card, offer, gpuPods));
        inventory.ifPresent(metrics::describeNode);
        return metrics.registry.scrape();
    }

    private void describeNode(GpuInventory inventory) {
        Tags node = Tags.of("node", inventory.getMetadata().getName());
        if (inventory.getStatus() != null) {
            inventory.getStatus().conditions.stream()
                    .filter(condition -> condition.type().equals("Ready"))
                    .forEach(ready -> add(
                            Metric.NODE_READY,
                            node.and("reason", ready.holds() ? "" : ready.reason()),
                            ready.holds() ? 1 : 0));
        }
    }

    private void describeCard(String node, GpuCard card, Offer offer, List<GpuPod> gpuPods) {
        String instance = offer.found(List.of(card.uuid())).stream()
                .map(FoundCard::slice)
                .filter(slice -> slice != null)
                .map(slice -> Integer.toString(slice.gpuInstance()))
                .findFirst()
                .orElse("");
        Tags of = Tags.of("UUID", card.parent() == null ? card.uuid() : card.parent())
                .and("GPU_I_ID", instance)
                .and("node", node)
                .and("index", Integer.toString(card.index()));
        boolean simulated = offer.injection() instanceof Injection.Simulated;
        add(Metric.INFO, of.and("type", card.type(), "simulated", Boolean.toString(simulated)), 1);
        add(
                Metric.HEALTHY,
                of.and("reason", card.problem() == null ? "" : card.problem().reason()),
                card.healthy() ? 1 : 0);
        add(Metric.SHARES, of.and("mode", GpuMode.SHARD.gres()), card.shards());
        add(Metric.SHARES, of.and("mode", GpuMode.MPS.gres()), card.mps());
        String mode = "idle";
        double allocated = 0;
        for (GpuPod gpuPod : gpuPods) {
            for (CardGrant grant : gpuPod.grants()) {
                if (grant.uuid().equals(card.uuid()) && gpuPod.allocation() != null) {
                    double part = (double) grant.count() / grant.of();
                    mode = grant.mode().gres();
                    allocated += part;
                    String[] name = gpuPod.name().split("/", 2);
                    // Prometheus keeps job, namespace and pod for the process that it scrapes.
                    Tags job = Tags.of(
                                    "job_id", Long.toString(gpuPod.allocation().jobId()))
                            .and("job_name", gpuPod.allocation().job())
                            .and("job_namespace", name[0])
                            .and("job_pod", name[1]);
                    add(Metric.JOB_RATIO, of.and(job), part);
                }
            }
        }
        for (String each : List.of("idle", "gpu", "shard", "mps")) {
            add(Metric.MODE, of.and("mode", each), each.equals(mode) ? 1 : 0);
        }
        add(Metric.ALLOCATED_RATIO, of, allocated);
    }

    /** To Prometheus, an empty label is the same as none. */
    private void add(Metric metric, Tags tags, double value) {
        Gauge.builder("fairlead.gpu." + metric.name().toLowerCase(Locale.ROOT).replace('_', '.'), () -> value)
                .description(metric.help)
                .tags(tags)
                .register(registry);
    }
}
