package dev.fairlead.step;

import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Spreads a step's tasks and GPUs over the nodes that the {@link StepBook} has chosen for it. */
record StepLayout(List<JobNode> nodes, StepRequest request) {
    /** What a step could have of one node. The capacity is in tasks. */
    record Offer(int node, int capacity, List<Integer> gpus) {}

    /** Tasks are dealt round the nodes: first up to what the job placed on each, and then up to what each holds. */
    List<Step.Part> parts(List<Offer> offers, int firstTask) {
        int[] counts = new int[offers.size()];
        int left = deal(
                request.tasks(),
                counts,
                place -> Math.min(
                        offers.get(place).capacity(),
                        nodes.get(offers.get(place).node()).tasks()));
        deal(left, counts, place -> offers.get(place).capacity());
        int[] gpus = new int[offers.size()];
        deal(request.gpus(), gpus, place -> offers.get(place).gpus().size());

        List<List<Integer>> ranks =
                offers.stream().<List<Integer>>map(_ -> new ArrayList<>()).toList();
        for (int task = 0, place = 0; task < request.tasks(); task++) {
            while (ranks.get(place).size() == counts[place]) {
                place = (place + 1) % counts.length;
            }
            ranks.get(place).add(firstTask + task);
            place = request.cyclic() ? (place + 1) % counts.length : place;
        }
        return IntStream.range(0, offers.size())
                .mapToObj(place -> part(offers.get(place), ranks.get(place), gpus[place]))
                .toList();
    }

    /** How many of the GPUs that a node offers go to so many tasks. */
    static int gpusOf(StepRequest request, int tasks, int dealt, int offered) {
        int forTasks =
                request.tasksPerGpu() > 0 ? Math.ceilDiv(tasks, request.tasksPerGpu()) : tasks * request.gpusPerTask();
        return namesGpus(request) ? Math.max(Math.max(request.gpusPerNode(), dealt), forTasks) : offered;
    }

    static boolean namesGpus(StepRequest request) {
        return request.gpusPerTask() > 0 || request.gpusPerNode() >= 0 || request.tasksPerGpu() > 0;
    }

    /** Returns how many found no place. */
    private static int deal(int tasks, int[] counts, IntUnaryOperator most) {
        int left = tasks;
        for (int before = 0; left != before; ) {
            before = left;
            for (int place = 0; place < counts.length && left > 0; place++) {
                if (counts[place] < most.applyAsInt(place)) {
                    counts[place]++;
                    left--;
                }
            }
        }
        return left;
    }

    private Step.Part part(Offer offer, List<Integer> tasks, int dealtGpus) {
        int all = nodes.get(offer.node()).cpus();
        int cpus = request.exact() ? (int) Math.min(all, (long) tasks.size() * request.cpusPerTask()) : all;
        int gpus = gpusOf(request, tasks.size(), dealtGpus, offer.gpus().size());
        if (gpus > 0 && request.binding() instanceof GpuBinding.Listed listed) {
            int highest = IntStream.range(0, tasks.size())
                    .flatMap(task -> listed.placesOf(task, tasks.size(), gpus))
                    .max()
                    .orElse(0);
            if (highest >= gpus) {
                throw new InvalidRequestException("the binding names GPU " + highest + ", but the step has " + gpus
                        + " on " + nodes.get(offer.node()).name() + ", counted from 0");
            }
        }
        return new Step.Part(offer.node(), tasks, cpus, List.copyOf(offer.gpus().subList(0, gpus)));
    }
}
