package dev.fairlead.cli.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.live.Diagnostics;
import dev.fairlead.api.live.Diagnostics.Cycles;
import dev.fairlead.cli.input.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * The operator's diagnostics under the keys of Slurm's {@code sdiag --json}. The quick pass is the main scheduler and
 * the plan is backfill, and the depth of each is its whole queue.
 */
final class SdiagFigures {
    /** Nothing here corresponds to these, so they are zero. */
    private static final String UNSET = """
        agent_queue_size agent_count agent_thread_count gettimeofday_latency server_thread_count
        bf_backfilled_het_jobs bf_table_size bf_table_size_sum bf_table_size_mean""";

    private SdiagFigures() {}

    static ObjectNode of(Diagnostics figures) {
        ObjectNode all = Json.object().put("parts_packed", 1);
        time(all, "req_time", figures.now());
        time(all, "req_time_start", figures.since());
        time(all, "job_states_ts", figures.now());
        zero(all, UNSET);
        Diagnostics.Counts jobs = figures.jobs();
        all.put("dbd_agent_queue_size", figures.historyBacklog())
                .put("jobs_submitted", jobs.submitted())
                .put("jobs_started", jobs.started())
                .put("jobs_completed", jobs.completed())
                .put("jobs_canceled", jobs.cancelled())
                .put("jobs_failed", jobs.failed())
                .put("jobs_pending", figures.pending())
                .put("jobs_running", figures.running())
                .put("bf_backfilled_jobs", jobs.backfilled())
                .put("bf_last_backfilled_jobs", jobs.backfilled());
        addPasses(all, figures.passes(), Math.max(1, (figures.now() - figures.since()) / 60));
        addPlans(all, figures.plans(), figures.plansCutShort());
        List.of("rpcs_by_message_type", "rpcs_by_user", "pending_rpcs", "pending_rpcs_by_hostlist")
                .forEach(all::putArray);
        return all;
    }

    private static void addPasses(ObjectNode all, Cycles passes, long minutes) {
        all.put("schedule_cycle_max", passes.maxMicros())
                .put("schedule_cycle_last", passes.lastMicros())
                .put("schedule_cycle_sum", passes.totalMicros())
                .put("schedule_cycle_total", passes.count())
                .put("schedule_cycle_mean", mean(passes.totalMicros(), passes))
                .put("schedule_cycle_mean_depth", mean(passes.totalQueue(), passes))
                .put("schedule_cycle_per_minute", passes.count() / minutes)
                .put("schedule_cycle_depth", passes.totalQueue())
                .put("schedule_queue_length", passes.lastQueue());
        zero(
                all.putObject("schedule_exit").put("end_job_queue", passes.count()),
                "default_queue_depth max_job_start max_rpc_cnt max_sched_time licenses");
    }

    private static void addPlans(ObjectNode all, Cycles plans, long cutShort) {
        all.put("bf_cycle_counter", plans.count())
                .put("bf_cycle_mean", mean(plans.totalMicros(), plans))
                .put("bf_cycle_sum", plans.totalMicros())
                .put("bf_cycle_last", plans.lastMicros())
                .put("bf_cycle_max", plans.maxMicros())
                .put("bf_active", false);
        List.of("bf_last_depth", "bf_last_depth_try", "bf_queue_len").forEach(key -> all.put(key, plans.lastQueue()));
        List.of("bf_depth_sum", "bf_depth_try_sum", "bf_queue_len_sum")
                .forEach(key -> all.put(key, plans.totalQueue()));
        List.of("bf_depth_mean", "bf_depth_mean_try", "bf_queue_len_mean")
                .forEach(key -> all.put(key, mean(plans.totalQueue(), plans)));
        time(all, "bf_when_last_cycle", plans.lastTime());
        zero(
                all.putObject("bf_exit")
                        .put("end_job_queue", plans.count() - cutShort)
                        .put("bf_max_time", cutShort),
                "bf_max_job_start bf_max_job_test bf_node_space_size state_changed");
    }

    private static long mean(long total, Cycles cycles) {
        return total / Math.max(1, cycles.count());
    }

    private static void time(ObjectNode all, String key, long seconds) {
        all.putObject(key).put("set", true).put("infinite", false).put("number", seconds);
    }

    private static void zero(ObjectNode object, String keys) {
        Stream.of(keys.split("\\s+", -1)).forEach(key -> object.put(key, 0));
    }
}
