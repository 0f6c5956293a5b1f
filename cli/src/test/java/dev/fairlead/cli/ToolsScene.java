package dev.fairlead.cli;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.ReservationRow;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.translation.live.LiveView;
import java.util.List;

/** What the recordings in {@code tools/} had beyond the {@link Scene}. */
final class ToolsScene {
    private ToolsScene() {}

    /** Adds two hours of maintenance, an hour from now. */
    static void reserve(LoopbackCluster cluster) {
        ClusterView view = (ClusterView) new LiveView().answer(LiveApi.CLUSTER, "", Scene.moment(Scene.objects()));
        ReservationRow fans = new ReservationRow(
                "fans", view.now() + 3600, view.now() + 3 * 3600, "cpu01", List.of("alice"), List.of(), true);
        cluster.on(
                LiveApi.CLUSTER + "$",
                _ -> Answer.of(new ClusterView(view.now(), view.nodes(), view.partitions(), List.of(fans))));
    }
}
