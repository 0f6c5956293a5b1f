package dev.fairlead.schedule;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Route;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.SbatchOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A job as a story writes it: options for sbatch, after any pod sets in braces. A workload is {@code {head 1 cpu=100m;
 * workers 4 cpu=2 mem=1024 gpu:h100:2 apart on=n[1-4]} -t 60}, and a heterogeneous job
 * {@code {-N2 -c 4; --gres=gpu:1}}. A pod set asks of the topology with sbatch's options.
 */
record JobText(SbatchOptions options, List<PodSet> podSets, List<NodeFilter> filters) {
    private record Named(Set<String> nodes) implements NodeFilter {
        @Override
        public Optional<String> objectionTo(Node node) {
            return nodes.contains(node.name()) ? Optional.empty() : Optional.of("does not match the node selector");
        }
    }

    static JobText parse(String text) {
        int end = text.indexOf('}');
        List<PodSet> podSets = new ArrayList<>();
        List<NodeFilter> filters = new ArrayList<>();
        for (String part : end < 0 ? new String[0] : text.substring(1, end).split("; ", -1)) {
            filters.add(NodeFilter.ANY);
            podSets.add(
                    part.startsWith("-")
                            ? new PodSet.Component(
                                    String.valueOf(podSets.size()),
                                    SbatchOptions.parse(part).request())
                            : pods(List.of(part.trim().split(" +", -1)), filters));
        }
        return new JobText(SbatchOptions.parse(text.substring(end + 1)), podSets, filters);
    }

    private static PodSet pods(List<String> words, List<NodeFilter> filters) {
        long cpu = 0;
        long memory = 0;
        Gres cards = null;
        List<String> topology = new ArrayList<>();
        Map<String, Long> extended = new HashMap<>();
        for (String word : words.subList(2, words.size())) {
            String value = word.substring(word.indexOf('=') + 1);
            if (word.startsWith("--")) {
                topology.add(word);
            } else if (word.startsWith("cpu=")) {
                cpu = Long.parseLong(value.replace("m", "")) * (value.endsWith("m") ? 1 : 1000);
            } else if (word.startsWith("mem=")) {
                memory = Long.parseLong(value);
            } else if (word.startsWith("on=")) {
                filters.set(filters.size() - 1, new Named(Set.copyOf(HostList.expand(value))));
            } else if (word.contains("=")) {
                extended.put(word.substring(0, word.indexOf('=')), Long.parseLong(value));
            } else if (word.contains(":")) {
                cards = Gres.parse(word);
            }
        }
        return new PodSet.Pods(
                words.getFirst(),
                Integer.parseInt(words.get(1)),
                words.contains("apart"),
                new Resources(cpu, memory, 1, extended),
                cards,
                SbatchOptions.parse(topology).request().topology());
    }

    Route filtered(Route admitted) {
        Route route = admitted;
        for (int set = 0; set < filters.size(); set++) {
            route = route.withFilter(set, filters.get(set));
        }
        return route;
    }
}
