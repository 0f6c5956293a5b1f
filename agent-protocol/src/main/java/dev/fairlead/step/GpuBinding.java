package dev.fairlead.step;

import static java.util.stream.Collectors.joining;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Which of a step's GPUs on a node each of its tasks there sees. It prints as a value of {@code --gpu-bind}. */
public sealed interface GpuBinding {
    /** In which a job has its steps' binding, as a value of {@code --tres-bind}. */
    String VARIABLE = "SLURM_TRES_BIND";

    /** Places among the node's {@code gpus}, which are at least one, for the task with this rank among its {@code tasks}. */
    IntStream placesOf(int task, int tasks, int gpus);

    record None() implements GpuBinding {
        @Override
        public IntStream placesOf(int task, int tasks, int gpus) {
            return IntStream.range(0, gpus);
        }

        @Override
        public String toString() {
            return "none";
        }
    }

    /** Tasks have no CPUs of their own to be close to. So neighbours in rank get neighbouring GPUs, in even parts. */
    record Closest() implements GpuBinding {
        @Override
        public IntStream placesOf(int task, int tasks, int gpus) {
            int first = task * gpus / tasks;
            return IntStream.range(first, Math.max(first + 1, (task + 1) * gpus / tasks));
        }

        @Override
        public String toString() {
            return "closest";
        }
    }

    /** As in Slurm, the tasks that are left when each GPU has its number are dealt round them. */
    record Single(int tasksPerGpu) implements GpuBinding {
        @Override
        public IntStream placesOf(int task, int tasks, int gpus) {
            return IntStream.of(task / tasksPerGpu < gpus ? task / tasksPerGpu : task % gpus);
        }

        @Override
        public String toString() {
            return "single:" + tasksPerGpu;
        }
    }

    /** When the GPUs run out, it begins again at the first. */
    record PerTask(int count) implements GpuBinding {
        @Override
        public IntStream placesOf(int task, int tasks, int gpus) {
            int each = Math.min(count, gpus);
            int first = task * each % gpus;
            return first + each <= gpus
                    ? IntStream.range(first, first + each)
                    : IntStream.concat(IntStream.range(0, first + each - gpus), IntStream.range(first, gpus));
        }

        @Override
        public String toString() {
            return "per_task:" + count;
        }
    }

    /** A map or a mask for each task in turn, over and over. It alone can name a GPU that is not there. */
    record Listed(List<Long> masks) implements GpuBinding {
        private static final int LONGEST = 4096;

        private static Optional<GpuBinding> parse(String list, boolean ofMasks) {
            Pattern form = Pattern.compile(
                    (ofMasks ? "(?:0[xX])?(\\p{XDigit}{1,16})" : "([1-5]?\\d|6[0-3])") + "(?:\\*([1-9]\\d{0,3}))?");
            List<Long> masks = new ArrayList<>();
            for (String item : list.split(",", -1)) {
                Matcher entry = form.matcher(item);
                if (!entry.matches() || masks.size() > LONGEST) {
                    return Optional.empty();
                }
                long mask =
                        ofMasks ? Long.parseUnsignedLong(entry.group(1), 16) : 1L << Integer.parseInt(entry.group(1));
                masks.addAll(Collections.nCopies(entry.group(2) == null ? 1 : Integer.parseInt(entry.group(2)), mask));
            }
            return masks.contains(0L) || masks.size() > LONGEST
                    ? Optional.empty()
                    : Optional.of(new Listed(List.copyOf(masks)));
        }

        @Override
        public IntStream placesOf(int task, int tasks, int gpus) {
            long mask = masks.get(task % masks.size());
            return IntStream.range(0, Long.SIZE).filter(place -> ((mask >>> place) & 1) == 1);
        }

        @Override
        public String toString() {
            return masks.stream().map(Long::toHexString).collect(joining(",", "mask_gpu:", ""));
        }
    }

    /** Reads a value of {@code --gpu-bind}. */
    static GpuBinding parse(String text) {
        if (text.equals("none")) {
            return new None(); // as most steps have it, which then compile no pattern
        }
        String[] parts = text.replaceFirst("^verbose,", "").split(":", 2);
        String argument = parts.length > 1 ? parts[1] : "";
        Optional<Integer> count = Optional.of(argument)
                .filter(given -> given.matches("[1-9]\\d{0,5}"))
                .map(Integer::valueOf);
        Optional<GpuBinding> binding = switch (parts[0]) {
            case "none" -> parts.length == 1 ? Optional.of(new None()) : Optional.empty();
            case "closest" -> parts.length == 1 ? Optional.of(new Closest()) : Optional.empty();
            case "single" -> count.map(Single::new);
            case "per_task" -> count.map(PerTask::new);
            case "map", "map_gpu" -> Listed.parse(argument, false);
            case "mask", "mask_gpu" -> Listed.parse(argument, true);
            default -> Optional.empty();
        };
        return binding.orElseThrow(() -> InvalidRequestException.notA(
                "a binding", text, "none, closest, single:1, per_task:2, map_gpu:1,0 or mask_gpu:0x3,0xc"));
    }

    /** What a value of {@code --tres-bind} says of GPUs. Shards come from one card, which all tasks see. */
    static Optional<GpuBinding> parseTres(String text) {
        Optional<GpuBinding> ofGpus = Optional.empty();
        for (String entry : text.isEmpty() ? new String[0] : text.split("\\+", -1)) {
            String[] parts = entry.split(":", 2);
            if (parts.length < 2 || !parts[0].startsWith("gres/")) {
                throw InvalidRequestException.notA("a GRES and its binding", entry, "gres/gpu:single:1");
            }
            GpuBinding binding = parse(parts[1]);
            if (parts[0].equals("gres/gpu")) {
                ofGpus = Optional.of(binding);
            } else if (!(parts[0].equals("gres/shard") || binding instanceof None || binding instanceof Closest)) {
                throw new InvalidRequestException("only GPUs can be bound to tasks, and " + parts[0] + " cannot");
            }
        }
        return ofGpus;
    }

    /** What --gpu-bind or --tres-bind says, if either does. As in Slurm, the latter stands. */
    static Optional<GpuBinding> of(SbatchOptions options) {
        if (!options.has("gpu-bind") && !options.has("tres-bind")) {
            return Optional.empty();
        }
        String option = "tres-bind";
        try {
            Optional<GpuBinding> ofTres = parseTres(options.get(option).orElse(""));
            option = "gpu-bind";
            Optional<GpuBinding> own =
                    options.get(option).filter(text -> !text.isEmpty()).map(GpuBinding::parse);
            return ofTres.isPresent() ? ofTres : own;
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(options.placeOf(option));
        }
    }
}
