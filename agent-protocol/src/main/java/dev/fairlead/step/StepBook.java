package dev.fairlead.step;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.step.StepLayout.Offer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Divides a job's CPUs and GPUs among its steps, and its memory among those that ask. For one thread at a time. */
public final class StepBook {
    private final List<JobNode> nodes;
    private final Set<Step> running = new HashSet<>();
    private int nextId;

    /** What a search heeds. Each includes those before it, so that the first to fail is what the job lacks. */
    private enum Counted {
        CPUS("More processors requested than permitted"),
        GPUS("Insufficient GRES available in allocation"),
        MEMORY("Memory required by task is not available");

        private final String lack;

        Counted(String lack) {
            this.lack = lack;
        }
    }

    public StepBook(List<JobNode> nodes) {
        this.nodes = nodes;
    }

    /**
     * One step for all these requests, each on nodes of its own. Empty while other steps are in the way of any.
     *
     * @throws InvalidRequestException if the whole allocation would not do, in srun's words
     */
    public Optional<List<Step>> open(List<StepRequest> requests) {
        requirePossible(requests);
        return chooseAll(requests, running, Counted.MEMORY).map(offers -> {
            List<Step> steps = new ArrayList<>();
            int firstTask = 0;
            for (StepRequest request : requests) {
                List<Step.Part> parts = new StepLayout(nodes, request).parts(offers.get(steps.size()), firstTask);
                steps.add(new Step(nextId, request, parts));
                firstTask += request.tasks();
            }
            nextId++;
            steps.stream().filter(step -> !step.request().overlap()).forEach(running::add);
            return steps;
        });
    }

    /** The same for a step that is not heterogeneous. */
    public Optional<Step> open(StepRequest request) {
        return open(List.of(request)).map(List::getFirst);
    }

    public void close(Step step) {
        running.remove(step);
    }

    public void close(List<Step> steps) {
        steps.forEach(this::close);
    }

    private void requirePossible(List<StepRequest> requests) {
        for (StepRequest request : requests) {
            List<String> usable = nodes.stream()
                    .filter(node -> mayUse(request, node))
                    .map(JobNode::name)
                    .toList();
            if (!usable.containsAll(request.include())
                    || usable.size() < request.nodes()
                    || Set.copyOf(request.include()).size() > request.nodes()) {
                throw new InvalidRequestException("Requested node configuration is not available");
            }
        }
        if (chooseAll(requests, List.of(), Counted.MEMORY).isPresent()) {
            return;
        }
        for (Counted counted : Counted.values()) {
            if (chooseAll(requests, List.of(), counted).isEmpty()) {
                throw new InvalidRequestException(counted.lack);
            }
        }
    }

    private static boolean mayUse(StepRequest request, JobNode node) {
        return node.component() == request.component() && !request.exclude().contains(node.name());
    }

    /** Each in turn, from the nodes that no earlier one has got and no later one names. */
    private Optional<List<List<Offer>>> chooseAll(
            List<StepRequest> requests, Collection<Step> others, Counted counted) {
        List<List<Offer>> chosen = new ArrayList<>();
        for (StepRequest request : requests) {
            Set<String> taken = new HashSet<>();
            chosen.forEach(earlier ->
                    earlier.forEach(offer -> taken.add(nodes.get(offer.node()).name())));
            requests.stream().skip(chosen.size() + 1L).forEach(later -> taken.addAll(later.include()));
            Optional<List<Offer>> offers = choose(request, taken, request.overlap() ? List.of() : others, counted);
            if (offers.isEmpty() || request.include().stream().anyMatch(taken::contains)) {
                return Optional.empty();
            }
            chosen.add(offers.get());
        }
        return Optional.of(chosen);
    }

    /** The named nodes, then the first that hold an even part of the tasks, or failing that, of the GPUs. */
    private Optional<List<Offer>> choose(
            StepRequest request, Set<String> taken, Collection<Step> others, Counted counted) {
        int evenTasks = Math.ceilDiv(request.tasks(), request.nodes());
        int evenGpus = Math.ceilDiv(request.gpus(), request.nodes());
        Comparator<Offer> named = Comparator.comparing(
                offer -> !request.include().contains(nodes.get(offer.node()).name()));
        Comparator<Offer> byTasks = Comparator.comparingInt(offer -> -Math.min(offer.capacity(), evenTasks));
        Comparator<Offer> byGpus =
                Comparator.comparingInt(offer -> -Math.min(offer.gpus().size(), evenGpus));
        List<Offer> offers = IntStream.range(0, nodes.size())
                .filter(node -> mayUse(request, nodes.get(node))
                        && !taken.contains(nodes.get(node).name()))
                .mapToObj(node -> offer(node, request, others, counted))
                .toList();
        return Stream.of(byTasks.thenComparing(byGpus), byGpus.thenComparing(byTasks))
                .map(order -> offers.stream()
                        .sorted(named.thenComparing(order))
                        .limit(request.nodes())
                        .sorted(Comparator.comparingInt(Offer::node))
                        .toList())
                .filter(chosen -> chosen.size() == request.nodes()
                        && chosen.stream().allMatch(offer -> offer.capacity() > 0)
                        && chosen.stream().mapToLong(Offer::capacity).sum() >= request.tasks()
                        && (counted == Counted.CPUS
                                || chosen.stream()
                                                .mapToInt(offer -> offer.gpus().size())
                                                .sum()
                                        >= request.gpus()))
                .findFirst();
    }

    private Offer offer(int node, StepRequest request, Collection<Step> others, Counted counted) {
        int cpus = nodes.get(node).cpus();
        long takenMiB = 0;
        List<Integer> gpus = new ArrayList<>(
                IntStream.range(0, nodes.get(node).gpus()).boxed().toList());
        for (Step other : others) {
            for (Step.Part part : other.parts()) {
                if (part.node() == node) {
                    cpus -= part.cpus();
                    takenMiB += mibOf(
                            other.request(), part.tasks().size(), part.gpus().size());
                    if (StepLayout.namesGpus(request) && StepLayout.namesGpus(other.request())) {
                        gpus.removeAll(part.gpus());
                    }
                }
            }
        }
        boolean available = request.exact() ? cpus > 0 : cpus == nodes.get(node).cpus();
        int capacity = !available ? 0 : request.overcommit() ? request.tasks() : cpus / request.cpusPerTask();
        if (request.tasksPerNode() > 0) {
            capacity = Math.min(capacity, request.tasksPerNode());
        }
        if (counted != Counted.CPUS) {
            capacity = Math.min(capacity, tasksThatFit(request, gpus.size()));
        }
        StepMemory memory = request.memory();
        if (counted == Counted.MEMORY && memory != null) {
            long freeMiB = memory.jobMiB(nodes.get(node)) - takenMiB;
            while (capacity > 0
                    && mibOf(request, capacity, StepLayout.gpusOf(request, capacity, 0, gpus.size())) > freeMiB) {
                capacity--;
            }
        }
        return new Offer(node, capacity, gpus);
    }

    private static int tasksThatFit(StepRequest request, int gpus) {
        if (gpus < request.gpusPerNode()) {
            return 0;
        } else if (request.gpusPerTask() > 0) {
            return gpus / request.gpusPerTask();
        }
        int usable = request.gpusPerNode() > 0 && request.gpus() == 0 ? request.gpusPerNode() : gpus;
        return request.tasksPerGpu() > 0 ? usable * request.tasksPerGpu() : Integer.MAX_VALUE;
    }

    private static long mibOf(StepRequest request, int tasks, int gpus) {
        StepMemory memory = request.memory();
        return memory == null ? 0 : memory.stepMiB((long) tasks * request.cpusPerTask(), gpus);
    }
}
