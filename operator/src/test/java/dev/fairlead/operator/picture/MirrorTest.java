package dev.fairlead.operator.picture;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import org.junit.jupiter.api.Test;

class MirrorTest {
    private final Mirror<Node> mirror = new Mirror<>();

    @Test
    void aWatchThatLagsDoesNotUndoTheOperatorsOwnWrite() {
        mirror.put("n", object("a", 8));
        mirror.updated(object("a", 10));
        mirror.put("n", object("a", 9));

        assertThat(Mirror.version(mirror.find(null, "n"))).isEqualTo(10);
    }

    @Test
    void aLateAnswerRevivesNeitherADeletedObjectNorAReplacedOne() {
        mirror.put("n", object("a", 8));
        mirror.remove("n");
        mirror.updated(object("a", 9));
        assertThat(mirror.all()).isEmpty();

        mirror.put("n", object("b", 11));
        mirror.updated(object("a", 12));
        assertThat(mirror.find(null, "n").getMetadata().getUid()).isEqualTo("b");
    }

    @Test
    void aWritesAnswerAndItsEventAreKeptAsOneObject() {
        mirror.put("n", object("a", 8));
        mirror.updated(object("a", 9));
        mirror.put("n", object("a", 9));

        assertThat(mirror.get("n")).isSameAs(mirror.find(null, "n"));
    }

    private static Node object(String uid, int version) {
        return new NodeBuilder()
                .withNewMetadata()
                .withName("n")
                .withUid(uid)
                .withResourceVersion(Integer.toString(version))
                .endMetadata()
                .build();
    }
}
