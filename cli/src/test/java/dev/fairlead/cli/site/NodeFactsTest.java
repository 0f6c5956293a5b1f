package dev.fairlead.cli.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.live.NodeRow;
import dev.fairlead.cli.print.Spelling;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeFactsTest {
    @ParameterizedTest
    @CsvSource({
        "fans [alice@2030-01-02T12:00:00], alice, 2030-01-02T12:00:00",
        "fans [fairlead@2030-01-02T12:00:00Z], fairlead, 2030-01-02T14:00:00",
        "fans [alice@12Z], alice, 12Z"
    })
    void aReasonsSignatureIsShownInLocalTime(String reason, String user, String time) {
        var row = new NodeRow(
                "n1",
                NodeRow.State.DRAINED,
                reason,
                null,
                List.of(),
                List.of(),
                1,
                Map.of(),
                Map.of(),
                Map.of(),
                List.of(),
                List.of());
        var node = new NodeFacts(row, new Spelling(ZoneOffset.ofHours(2)));

        assertThat(List.of(node.reason(), node.reasonAuthor(), node.reasonTime()))
                .containsExactly("fans", user, time);
    }
}
