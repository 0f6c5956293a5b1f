package dev.fairlead.translation.slurm;

import dev.fairlead.api.TopologySpec;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** BlockName= and BlockSizes= lines as levels. A larger block is made of neighbours in the order of the file. */
final class BlockLines {
    private static final int MOST_USUAL_SIZES = 12;

    private record Block(String name, List<String> nodes, String place) {}

    private BlockLines() {}

    static SiteDomains read(List<Line> lines, Omissions omissions) {
        Map<String, Block> byName = new LinkedHashMap<>();
        List<Integer> sizes = List.of();
        for (Line line : lines) {
            sizes = line.take(BlockLines::sizes, "BlockSizes").orElse(sizes);
            line.take(SiteDomains::validName, "BlockName").ifPresent(name -> {
                List<String> nodes = line.take(HostList::expand, "Nodes").orElse(List.of());
                Block earlier = byName.put(name, new Block(name, nodes, line.place()));
                if (earlier != null) {
                    throw new InvalidRequestException("block " + name + " is defined twice, first at " + earlier.place)
                            .at(line.place());
                }
            });
            line.reportRest(omissions);
        }
        List<Block> blocks = List.copyOf(byName.values());
        if (blocks.stream().allMatch(block -> block.nodes.isEmpty())) {
            throw new InvalidRequestException("no block has nodes")
                    .at(lines.getFirst().place());
        }
        omissions.note(
                blocks.getFirst().place,
                "Slurm makes every job wait for the smallest block that can hold it; here only one with --segment or"
                        + " --topology-required waits, and any other is as compact as it can be at once");
        return domains(blocks, (sizes.isEmpty() ? usualSizes(blocks) : sizes).reversed());
    }

    private static SiteDomains domains(List<Block> blocks, List<Integer> falling) {
        int base = falling.getLast();
        Map<String, List<String>> paths = new LinkedHashMap<>();
        for (int index = 0; index < blocks.size(); index++) {
            Block block = blocks.get(index);
            List<String> path = new ArrayList<>();
            for (int size : falling) {
                path.add(size == base ? block.name : "block" + size + "-" + index / (size / base));
            }
            for (String node : block.nodes) {
                List<String> earlier = paths.putIfAbsent(Names.node(node), path);
                if (earlier != null && !earlier.equals(path)) {
                    throw new InvalidRequestException("node " + node + " is in block " + earlier.getLast() + " too")
                            .at(block.place);
                } else if (paths.size() > HostList.MOST) {
                    throw new InvalidRequestException("there may be at most " + HostList.MOST + " nodes")
                            .at(block.place);
                }
            }
        }
        return new SiteDomains(
                falling.stream()
                        .map(size -> size == base ? "block" : "block" + size)
                        .toList(),
                paths);
    }

    /** The smallest block's size, doubled for as long as there are blocks to pair. */
    private static List<Integer> usualSizes(List<Block> blocks) {
        int base = blocks.stream()
                .mapToInt(block -> block.nodes.size())
                .filter(size -> size > 0)
                .min()
                .orElseThrow();
        return IntStream.range(0, MOST_USUAL_SIZES)
                .filter(doublings -> (1 << doublings) <= blocks.size())
                .mapToObj(doublings -> base << doublings)
                .toList();
    }

    private static List<Integer> sizes(String text) {
        List<Integer> sizes = new ArrayList<>();
        for (String word : Line.words(text)) {
            if (!word.matches("[1-9]\\d{0,6}")) {
                throw InvalidRequestException.notA("a count of nodes", word, "18");
            }
            int size = Integer.parseInt(word);
            int last = sizes.isEmpty() ? 0 : sizes.getLast();
            if (last > 0 && (size <= last || size % last != 0 || Integer.bitCount(size / last) != 1)) {
                throw new InvalidRequestException(size + " is not " + last + " times 2, 4, 8 or a higher power of two");
            }
            sizes.add(size);
        }
        if (sizes.size() > TopologySpec.MOST_LEVELS) {
            throw new InvalidRequestException("there may be at most " + TopologySpec.MOST_LEVELS + " sizes");
        }
        return sizes;
    }
}
