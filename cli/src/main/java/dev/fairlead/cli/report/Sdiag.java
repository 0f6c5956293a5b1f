package dev.fairlead.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.live.Diagnostics;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.print.JsonOptions;
import dev.fairlead.cli.print.OtherOptions;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.shell.Shell;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "sdiag",
        description = "Shows what the scheduler has done since the operator began to lead, and how long it took.",
        footer = {"  sdiag", "  sdiag --json"})
public final class Sdiag implements Callable<Integer> {
    /** There are no remote procedure calls to sort. */
    private static final String OTHER_OPTIONS = """
        -a --all
        -i --sort-by-id
        -t --sort-by-time
        -T --sort-by-time2
        -r --reset: the live API only reads, and the counts begin anew with each operator
        """;

    /** Slurm's text, with the name that each figure has in its JSON. */
    private static final String TEXT = """
        *******************************************************
        sdiag output at {req_time}
        Data since      {req_time_start}
        *******************************************************
        Server thread count:  {server_thread_count}
        RPC queue enabled:    0
        Agent queue size:     {agent_queue_size}
        Agent count:          {agent_count}
        Agent thread count:   {agent_thread_count}
        DBD Agent queue size: {dbd_agent_queue_size}

        Jobs submitted: {jobs_submitted}
        Jobs started:   {jobs_started}
        Jobs completed: {jobs_completed}
        Jobs canceled:  {jobs_canceled}
        Jobs failed:    {jobs_failed}

        Job states ts:  {job_states_ts}
        Jobs pending:   {jobs_pending}
        Jobs running:   {jobs_running}

        Main schedule statistics (microseconds):
        \tLast cycle:   {schedule_cycle_last}
        \tMax cycle:    {schedule_cycle_max}
        \tTotal cycles: {schedule_cycle_total}
        \tMean cycle:   {schedule_cycle_mean}
        \tMean depth cycle:  {schedule_cycle_mean_depth}
        \tCycles per minute: {schedule_cycle_per_minute}
        \tLast queue length: {schedule_queue_length}

        Main scheduler exit:
        \tEnd of job queue:{schedule_exit.end_job_queue}
        \tHit default_queue_depth: {schedule_exit.default_queue_depth}
        \tHit sched_max_job_start: {schedule_exit.max_job_start}
        \tBlocked on licenses: {schedule_exit.licenses}
        \tHit max_rpc_cnt: {schedule_exit.max_rpc_cnt}
        \tTimeout (max_sched_time): {schedule_exit.max_sched_time}

        Backfilling stats
        \tTotal backfilled jobs (since last slurm start): {bf_backfilled_jobs}
        \tTotal backfilled jobs (since last stats cycle start): {bf_last_backfilled_jobs}
        \tTotal backfilled heterogeneous job components: {bf_backfilled_het_jobs}
        \tTotal cycles: {bf_cycle_counter}
        \tLast cycle when: {bf_when_last_cycle}
        \tLast cycle: {bf_cycle_last}
        \tMax cycle:  {bf_cycle_max}
        \tMean cycle: {bf_cycle_mean}
        \tLast depth cycle: {bf_last_depth}
        \tLast depth cycle (try sched): {bf_last_depth_try}
        \tDepth Mean: {bf_depth_mean}
        \tDepth Mean (try depth): {bf_depth_mean_try}
        \tLast queue length: {bf_queue_len}
        \tQueue length mean: {bf_queue_len_mean}
        \tLast table size: {bf_table_size}
        \tMean table size: {bf_table_size_mean}

        Backfill exit
        \tEnd of job queue: {bf_exit.end_job_queue}
        \tHit bf_max_job_start: {bf_exit.bf_max_job_start}
        \tHit bf_max_job_test: {bf_exit.bf_max_job_test}
        \tSystem state changed: {bf_exit.state_changed}
        \tHit table size limit (bf_node_space_size): {bf_exit.bf_node_space_size}
        \tTimeout (bf_max_time): {bf_exit.bf_max_time}

        Latency for 1000 calls to gettimeofday(): {gettimeofday_latency} microseconds

        Remote Procedure Call statistics by message type

        Remote Procedure Call statistics by user

        Pending RPC statistics
        \tNo pending RPCs
        """;

    private static final Pattern FIGURE = Pattern.compile("\\{([\\w.]+)}");

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private JsonOptions json = new JsonOptions();

    Sdiag(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Spec
    void addOtherOptions(CommandSpec command) {
        OtherOptions.add(command, OTHER_OPTIONS);
    }

    @Override
    public Integer call() {
        ObjectNode statistics = SdiagFigures.of(cluster.open().ask(LiveApi.DIAGNOSTICS, Diagnostics.class));
        if (json.isWanted()) {
            SlurmJson form = json.form("sdiag", shell);
            form.print(form.answer().put("statistics", statistics));
        } else {
            shell.out()
                    .print(FIGURE.matcher(TEXT)
                            .replaceAll(name ->
                                    spelled(statistics.at("/" + name.group(1).replace('.', '/')))));
        }
        return 0;
    }

    /** A time is an object. */
    private String spelled(JsonNode figure) {
        long seconds = figure.path("number").asLong();
        return figure.isObject()
                ? new Spelling(shell.clock().getZone()).heading(seconds) + " (" + seconds + ")"
                : figure.asText();
    }
}
