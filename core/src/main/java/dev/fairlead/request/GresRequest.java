package dev.fairlead.request;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The four options that can name GPUs, sorted into cards for each job, node and task, VRAM, and all the rest. */
record GresRequest(Cards perJob, Cards perNode, Cards perTask, long vram, List<Gres> custom) {

    static GresRequest of(Request request) {
        List<Gres> cardsPerNode = new ArrayList<>();
        List<Gres> custom = new ArrayList<>();
        long vram = 0;
        for (Gres gres : wanted(Gres.onceEach(request.gres(), Math::max))) {
            if (CardMode.ofGres(gres.name()).isPresent()) {
                cardsPerNode.add(gres);
            } else if (gres.name().equals(Gres.VRAM)) {
                vram = Math.max(vram, gres.count());
            } else {
                custom.add(gres);
            }
        }
        // Two spellings of one thing may both be given, as scripts often do, if they agree.
        if (!cardsPerNode.equals(wanted(request.gpusPerNode()))) {
            cardsPerNode.addAll(wanted(request.gpusPerNode()));
        }
        Cards perJob = cards(Cards.Per.JOB, wanted(request.gpus()));
        Cards perNode = cards(Cards.Per.NODE, cardsPerNode);
        Cards perTask = cards(Cards.Per.TASK, wanted(request.gpusPerTask()));
        if (perNode.mode() != CardMode.WHOLE && !(perJob.isEmpty() && perTask.isEmpty())) {
            throw mixedModes();
        }
        return new GresRequest(perJob, typedLike(perNode, perJob), typedLike(perTask, perJob, perNode), vram, custom);
    }

    private static List<Gres> wanted(List<Gres> all) {
        return all.stream().filter(gres -> gres.count() > 0).toList();
    }

    static Cards cards(Cards.Per per, List<Gres> counts) {
        if (counts.isEmpty()) {
            return Cards.NONE;
        }
        String name = counts.getFirst().name();
        if (counts.stream().anyMatch(gres -> !gres.name().equals(name))) {
            throw mixedModes();
        }
        requireEachOnce(counts);
        CardMode mode = CardMode.ofGres(name).orElseThrow();
        if (counts.size() > 1 && mode != CardMode.WHOLE) {
            throw new InvalidRequestException("a job's " + name + " come from one card, and so from one type");
        }
        if (counts.size() > 1 && counts.stream().anyMatch(gres -> gres.type() == null)) {
            throw new InvalidRequestException("GPUs are asked for both with and without a type");
        }
        if (counts.stream().mapToDouble(Gres::count).sum() > RequestOption.MOST) {
            throw new InvalidRequestException("more than " + RequestOption.MOST + " of " + name);
        }
        return new Cards(mode, per, counts);
    }

    /** Only the finest count reaches selection, so a type named on a coarser one must be carried over to it. */
    private static Cards typedLike(Cards fine, Cards... coarser) {
        Cards typed = fine;
        for (Cards coarse : coarser) {
            if (typed.isEmpty()
                    || coarse.isEmpty()
                    || coarse.counts().getFirst().type() == null) {
                continue;
            }
            Gres own = typed.counts().getFirst();
            String type = coarse.counts().getFirst().type();
            if (coarse.counts().size() + typed.counts().size() > 2
                    || (own.type() != null && !Objects.equals(own.type(), type))) {
                throw new InvalidRequestException("GPUs per job, node and task must name one and the same type");
            }
            typed = new Cards(typed.mode(), typed.per(), List.of(new Gres(own.name(), type, own.count())));
        }
        return typed;
    }

    private static void requireEachOnce(List<Gres> all) {
        Set<Gres> seen = new HashSet<>();
        for (Gres gres : all) {
            if (!seen.add(new Gres(gres.name(), gres.type(), 0))) {
                throw new InvalidRequestException(gres.name() + " is asked for twice");
            }
        }
    }

    private static InvalidRequestException mixedModes() {
        return new InvalidRequestException("a job takes whole GPUs, shards or MPS, never two of these");
    }
}
