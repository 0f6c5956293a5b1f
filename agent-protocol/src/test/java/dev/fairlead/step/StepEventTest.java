package dev.fairlead.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StepEventTest {
    private static final Instant NOON = Instant.parse("2026-01-01T12:00:00Z");

    @Test
    void whatIsWrittenIsReadBack() {
        for (StepEvent event : List.of(
                new StepEvent.Began("0+1", NOON, "größe 2 ", 2, List.of(7L, 9L)),
                new StepEvent.Began("3", NOON, "", 1, List.of()),
                new StepEvent.Allocated("3", NOON, 8, 2),
                new StepEvent.Ended("batch", NOON, 3, 0, Duration.ofMillis(1500), Duration.ZERO, 1L << 33),
                new StepEvent.Ended("3", NOON, 0, 9, null, null, null))) {
            assertThat(StepEvent.parse(event.toString())).contains(event);
        }
    }

    @Test
    void aNameStaysOnItsLineAndIsShort() {
        assertThat(new StepEvent.Began("0", NOON, "a\nb\033" + "c".repeat(500), 1, List.of()).name())
                .isEqualTo("a?b?" + "c".repeat(60));
    }

    @Test
    void aLaterAgentMayAddWords() {
        assertThat(StepEvent.parse("ended 0 0 1 0 - - - more words"))
                .contains(new StepEvent.Ended("0", Instant.EPOCH, 1, 0, null, null, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "paused 0 1 2 3 4 5 6",
                "began extern 1 1 7 name",
                "began 0 1 1 7,,8 name",
                "began 0 1 1 7",
                "allocated 0 1 8",
                "began 0 -1 1 7 name",
                "ended 0 1 0 0 5 5",
                "ended 0 1 256 0 5 5 5",
                "ended 0 1 0 0 1.5 5 5",
                "ended 0 1 0 0 5 5 9223372036854775807"
            })
    void anyOtherLineIsPassedOver(String line) {
        assertThat(StepEvent.parse(line)).isEmpty();
    }
}
