package dev.fairlead.operator;

import dev.fairlead.api.live.HistoryState;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.operator.live.LiveServer;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import dev.fairlead.translation.live.NotReadyException;
import dev.fairlead.translation.live.OccupancyRows;

/** Answers the live API from the latest pass and from history. */
final class LiveRoutes implements LiveServer.Routes {
    private final LiveView view;
    private final OperatorWiring wiring;
    private final Settings settings;

    LiveRoutes(OperatorWiring wiring, Settings settings) {
        this.view = new LiveView(wiring.mailer::refusals);
        this.wiring = wiring;
        this.settings = settings;
    }

    @Override
    public Object answer(String path, String query) {
        if (!wiring.pending.isAfterFirstPass()) {
            throw new NotReadyException("the operator is starting");
        }
        Moment moment = wiring.moment();
        return switch (path) {
            case LiveApi.HISTORY -> wiring.history.jobs(LiveView.jobQuery(query, moment), moment);
            case LiveApi.USAGE -> wiring.history.usage(LiveView.jobQuery(query, moment), moment);
            case LiveApi.UTILIZATION -> wiring.history.utilization(LiveView.jobQuery(query, moment), moment);
            case LiveApi.OCCUPANCY -> OccupancyRows.of(moment, wiring.cardUse.idleCards());
            case LiveApi.DIAGNOSTICS -> wiring.statistics.diagnostics(moment, wiring.recorder.backlog());
            case LiveApi.HISTORY_STATE ->
                new HistoryState(
                        settings.historyUrl().isPresent() ? "PostgreSQL" : "embedded",
                        settings.historyDurable(),
                        wiring.recorder.problem().orElse(null),
                        wiring.recorder.backlog());
            case LiveApi.STATE_DAMAGE -> wiring.documents.damage();
            case LiveApi.BACKUP_STATE ->
                wiring.backup.state(moment.rules().policy(), moment.snapshot().now());
            case LiveApi.BACKUP_HISTORY ->
                wiring.backup.history(
                        query, moment.rules().policy(), moment.snapshot().now());
            default -> view.answer(path, query, moment);
        };
    }
}
