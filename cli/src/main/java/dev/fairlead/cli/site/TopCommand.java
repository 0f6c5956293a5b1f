package dev.fairlead.cli.site;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PriorityList;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code scontrol top}: puts jobs ahead of their owner's others in the same partition, account and QOS. It only raises
 * the nice of those that must step back, so it gains nothing over anyone else, and takes no right but the owner's.
 */
record TopCommand(ClusterSession session, Shell shell) {
    /** Priorities are rounded down as they grow, so two that differ by 1 may tie later. */
    private static final long GAP = 2;

    void run(List<String> ids) {
        if (ids.isEmpty()) {
            throw new BadInputException("name the jobs to put on top");
        }
        List<JobRow> named = ids.stream().distinct().map(this::waiting).toList();
        Map<Long, PriorityList.Row> peers = peersOf(named.getFirst());
        List<PriorityList.Row> order = new ArrayList<>();
        for (JobRow job : named) {
            PriorityList.Row row = peers.remove(job.id());
            if (row == null) {
                throw new BadInputException("job " + job.id() + " cannot go on top: each job must be eligible to run,"
                        + " in one partition, and share its owner, partition, account and QOS with the first");
            }
            order.add(row);
        }
        peers.values().stream()
                .sorted(Comparator.comparingLong(PriorityList.Row::priority).reversed())
                .forEach(order::add);
        nices(order, named.size())
                .forEach((id, nice) -> new JobUpdateCommand(session, shell)
                        .run(Arguments.of(List.of("update", "JobId=" + id, "Nice=" + nice))));
    }

    /** The new nice of each job that needs one. After the first few, jobs keep their order and their ties. */
    private static Map<Long, Long> nices(List<PriorityList.Row> order, int first) {
        Map<Long, Long> nices = new LinkedHashMap<>();
        long ahead = order.getFirst().priority();
        for (int place = 1; place < order.size(); place++) {
            PriorityList.Row row = order.get(place);
            long gap = place <= first ? GAP : Math.min(GAP, order.get(place - 1).priority() - row.priority());
            ahead = Math.min(row.priority(), ahead - gap);
            if (ahead < 1) {
                throw new BadInputException("job " + row.job().id() + " cannot step back, since no priority is below"
                        + " 1; hold it, or lower the nice of job "
                        + order.getFirst().job().id());
            } else if (ahead < row.priority()) {
                nices.put(row.job().id(), row.nice() + row.priority() - ahead);
            }
        }
        return nices;
    }

    private JobRow waiting(String id) {
        List<JobRow> rows = session.jobs(
                        LiveApi.JOBS, JobQuery.ALL.with(Filter.JOB, id).inAnyState())
                .jobs();
        if (rows.isEmpty()) {
            throw new BadInputException(JobIds.unknown(id));
        } else if (!id.equals(Long.toString(rows.getFirst().id()))) {
            throw new BadInputException("the tasks of an array go on top together; name the array, "
                    + rows.getFirst().id());
        }
        return rows.stream()
                .filter(row -> row.state() == SlurmState.PENDING && row.nodeList() == null)
                .findFirst()
                .orElseThrow(() -> new BadInputException("Job is no longer pending execution for job " + id));
    }

    /** By id, the job itself among them. */
    private Map<Long, PriorityList.Row> peersOf(JobRow job) {
        JobQuery query = JobQuery.ALL
                .with(Filter.USER, job.owner())
                .with(Filter.ACCOUNT, job.account())
                .with(Filter.QOS, job.qos());
        Map<Long, PriorityList.Row> peers = new LinkedHashMap<>();
        session.ask(query.on(LiveApi.PRIORITIES), PriorityList.class).jobs().stream()
                .filter(row -> row.partition().equals(job.partition())
                        && row.job().partition().equals(job.partition()))
                .forEach(row -> peers.putIfAbsent(row.job().id(), row));
        return peers;
    }
}
