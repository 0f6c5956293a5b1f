package dev.fairlead.agent;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The processes of one step on this node: its tasks and all below them. A child stays in it when its parent ends. */
final class ProcessTree {

    /**
     * @param task the pid of the task that it descends from
     * @param borrowsMemory whether it may be on its way to another program, with its parent's memory until then
     */
    record Member(ProcessStatus status, long task, boolean borrowsMemory) {}

    /**
     * @param members all that nobody has waited for yet, parents before their children
     * @param orphansGone what those had used when they were last seen, whose figures went to process 1
     */
    record Scan(List<Member> members, ResourceUsage orphansGone) {}

    private final ProcessStatus agent = ProcessStatus.ofAgent();
    private final Map<Long, Member> members = new LinkedHashMap<>();
    private final Map<Long, Long> taskOfGroup = new LinkedHashMap<>();
    private Set<String> seen = new HashSet<>();
    private ResourceUsage orphansGone = ResourceUsage.NONE;

    /** @param group the process group that it began in, by which orphans are known that no scan has found before */
    synchronized void addTask(long pid, long group) {
        taskOfGroup.putIfAbsent(group, pid);
        seen.clear();
        ProcessStatus status = ProcessStatus.of(pid);
        if (status != null) {
            members.put(pid, new Member(status, pid, true));
        }
    }

    synchronized Scan scan() {
        Set<Long> parents = new HashSet<>(members.keySet());
        parents.add(agent.pid());
        for (Member member : new ArrayList<>(members.values())) {
            ProcessStatus before = member.status;
            ProcessStatus now = ProcessStatus.of(before.pid());
            if (now == null || now.started() != before.started()) {
                members.remove(before.pid());
                if (!parents.contains(before.parent())) {
                    orphansGone = orphansGone.plus(before.own()).plus(before.reaped());
                }
            } else {
                members.put(before.pid(), new Member(now, member.task, isBeingStarted(now)));
            }
        }
        findNew();
        return new Scan(new ArrayList<>(members.values()), orphansGone);
    }

    /**
     * What to call kill(2) with so that each gets a signal once. A group, which is a negative number, gets it in one
     * stroke, and so do processes that join it in the meantime.
     */
    synchronized Set<Long> signalTargets() {
        Set<Long> targets = new LinkedHashSet<>();
        for (Member member : scan().members) {
            long group = member.status.group();
            boolean isOurs = group > 1
                    && group != agent.group()
                    && (taskOfGroup.containsKey(group) || members.containsKey(group));
            if (!member.status.ended()) {
                targets.add(isOurs ? -group : member.status.pid());
            }
        }
        return targets;
    }

    /** Reads only what was not there at the last scan. */
    private void findNew() {
        Set<String> present = new HashSet<>();
        List<ProcessStatus> unplaced = new ArrayList<>();
        for (String name : requireNonNullElse(new File("/proc").list(), new String[0])) {
            if (!Character.isDigit(name.charAt(0))) {
                continue;
            }
            ProcessStatus status = seen.contains(name) ? null : ProcessStatus.of(Long.parseLong(name));
            if (status != null && isBeingStarted(status)) {
                continue; // it may not be in its group yet
            }
            present.add(name);
            if (status != null && !members.containsKey(status.pid())) {
                unplaced.add(status);
            }
        }
        seen = present;
        // Pids wrap around, so a child may be listed before its parent.
        for (int before = -1; before != unplaced.size(); ) {
            before = unplaced.size();
            unplaced.removeIf(this::place);
        }
    }

    private boolean isBeingStarted(ProcessStatus status) {
        return status.forkedOnly() && status.stack() == agent.stack();
    }

    private boolean place(ProcessStatus status) {
        Member parent = members.get(status.parent());
        Long task = parent == null ? null : parent.task;
        if (task == null && (status.group() != agent.group() || isScriptsOrphan(status))) {
            task = taskOfGroup.get(status.group());
        }
        if (task != null) {
            members.put(status.pid(), new Member(status, task, status.forkedOnly()));
        }
        return task != null;
    }

    /** The script shares its group with the agent and the agent's servers, which belong to no step. */
    private boolean isScriptsOrphan(ProcessStatus status) {
        return status.parent() == 1 && status.started() > agent.started() && !status.runsAgentsJava();
    }
}
