package dev.fairlead.cluster;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A node as the scheduler sees it.
 *
 * @param foreign what pods that are no jobs of ours hold; in every plan they hold it for ever
 * @param weight jobs go to the lowest weight that fits
 * @param cards every card, those out of service too, so that a waiting job can name their fault
 * @param countedCards what {@link #cardDelivery} is derived from, which is the one to ask
 * @param foreignCards how many counted cards foreign pods hold
 * @param nvidiaName Fairlead's device plugin offers the whole cards under NVIDIA's resource name too
 */
public record Node(
        String name,
        Resources allocatable,
        Resources foreign,
        int weight,
        Set<String> features,
        Map<String, String> labels,
        List<Taint> taints,
        List<Card> cards,
        boolean countedCards,
        int foreignCards,
        List<NodeGres> gres,
        @Nullable Outage outage,
        boolean nvidiaName) {

    /** Sets of cards are bit masks. Cards beyond this many on one node are never handed out. */
    public static final int MAX_CARDS = Long.SIZE;

    public Node {
        features = Set.copyOf(features);
        labels = Map.copyOf(labels);
        taints = List.copyOf(taints);
        cards = List.copyOf(cards.subList(0, Math.min(cards.size(), MAX_CARDS)));
        gres = List.copyOf(gres);
    }

    public Node(
            String name,
            Resources allocatable,
            Resources foreign,
            int weight,
            Set<String> features,
            Map<String, String> labels,
            List<Taint> taints,
            List<Card> cards,
            boolean countedCards,
            int foreignCards,
            List<NodeGres> gres,
            @Nullable Outage outage) {
        this(
                name,
                allocatable,
                foreign,
                weight,
                features,
                labels,
                taints,
                cards,
                countedCards,
                foreignCards,
                gres,
                outage,
                false);
    }

    public static Builder named(String name) {
        return new Builder(name);
    }

    public CardDelivery cardDelivery() {
        return countedCards ? new CardDelivery.ByCount() : new CardDelivery.ByUuid();
    }

    public Builder toBuilder() {
        return named(name)
                .allocatable(allocatable)
                .foreign(foreign)
                .weight(weight)
                .features(features)
                .labels(labels)
                .taints(taints)
                .cards(cards)
                .countedCards(countedCards)
                .foreignCards(foreignCards)
                .gres(gres)
                .outage(outage)
                .nvidiaName(nvidiaName);
    }

    /** Whether the two differ at most in what foreign pods hold, which changes far more often than the rest. */
    public boolean sameApartFromLoad(Node other) {
        return toBuilder()
                .foreign(other.foreign)
                .foreignCards(other.foreignCards)
                .build()
                .equals(other);
    }

    /** Starts from an empty node of weight 1 that is in service. */
    public static final class Builder {
        private static final int KUBELET_DEFAULT_PODS = 110;

        private final String name;
        private Resources allocatable = Resources.NONE;
        private Resources foreign = Resources.NONE;
        private int weight = 1;
        private Set<String> features = Set.of();
        private Map<String, String> labels = Map.of();
        private List<Taint> taints = List.of();
        private List<Card> cards = List.of();
        private boolean countedCards;
        private int foreignCards;
        private List<NodeGres> gres = List.of();
        private @Nullable Outage outage;
        private boolean nvidiaName;

        private Builder(String name) {
            this.name = name;
        }

        public Builder allocatable(Resources allocatable) {
            this.allocatable = allocatable;
            return this;
        }

        /** Whole CPUs and memory, with the kubelet's default number of pod slots. */
        public Builder allocatable(int cpus, long memoryMiB) {
            return allocatable(new Resources(cpus * 1000L, memoryMiB, KUBELET_DEFAULT_PODS, Map.of()));
        }

        public Builder foreign(Resources foreign) {
            this.foreign = foreign;
            return this;
        }

        public Builder weight(int weight) {
            this.weight = weight;
            return this;
        }

        public Builder features(Set<String> features) {
            this.features = features;
            return this;
        }

        public Builder labels(Map<String, String> labels) {
            this.labels = labels;
            return this;
        }

        public Builder taints(List<Taint> taints) {
            this.taints = taints;
            return this;
        }

        public Builder cards(List<Card> cards) {
            this.cards = cards;
            return this;
        }

        /** That many like cards, as {@link Card#of} makes them. */
        public Builder cards(int count, String type, long memoryMiB) {
            return cards(IntStream.range(0, count)
                    .mapToObj(index -> Card.of(name, index, type, memoryMiB))
                    .toList());
        }

        public Builder countedCards(boolean countedCards) {
            this.countedCards = countedCards;
            return this;
        }

        public Builder cardDelivery(CardDelivery delivery) {
            return countedCards(
                    switch (delivery) {
                        case CardDelivery.ByUuid _ -> false;
                        case CardDelivery.ByCount _ -> true;
                    });
        }

        public Builder foreignCards(int foreignCards) {
            this.foreignCards = foreignCards;
            return this;
        }

        public Builder gres(List<NodeGres> gres) {
            this.gres = gres;
            return this;
        }

        public Builder outage(@Nullable Outage outage) {
            this.outage = outage;
            return this;
        }

        public Builder nvidiaName(boolean nvidiaName) {
            this.nvidiaName = nvidiaName;
            return this;
        }

        public Node build() {
            return new Node(
                    name,
                    allocatable,
                    foreign,
                    weight,
                    features,
                    labels,
                    taints,
                    cards,
                    countedCards,
                    foreignCards,
                    gres,
                    outage,
                    nvidiaName);
        }
    }
}
