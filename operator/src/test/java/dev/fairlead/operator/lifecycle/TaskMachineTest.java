package dev.fairlead.operator.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.JobState;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.operator.lifecycle.TaskMachine.State;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaskMachineTest {
    /**
     * Every event in every state. ">X" is stopping towards X, "=X" finished as X, and "." no change. Where there are
     * two, the second is for a job that may not be requeued.
     */
    private static final String TABLE = """
            -                    Waiting     Starting        Running              >PENDING    >TIMEOUT  =FAILED
            SCHEDULED            Starting    .               .                    .           .         .
            STARTED              .           Running         .                    .           .         .
            SUCCEEDED            .           >COMPLETED      >COMPLETED           .           .         .
            FAILED               =FAILED     >FAILED         >FAILED              .           .         .
            OUT_OF_MEMORY        .           >OUT_OF_MEMORY  >OUT_OF_MEMORY       .           .         .
            TIME_LIMIT           .           >TIMEOUT        >TIMEOUT             .           .         .
            DEADLINE             =DEADLINE   .               .                    .           .         .
            CANCEL               =CANCELLED  >CANCELLED      >CANCELLED           >CANCELLED  .         .
            REQUEUE              .           >PENDING        >PENDING/.           .           .         Waiting/.
            PREEMPT_AND_REQUEUE  .           >PENDING        >PENDING/>PREEMPTED  .           .         .
            PREEMPT_AND_CANCEL   .           >PENDING        >PREEMPTED           .           .         .
            EVICTED              .           >PENDING        >PENDING/>PREEMPTED  .           .         .
            NODE_FAILED          .           >PENDING        >PENDING/>NODE_FAIL  .           .         .
            REFUSED              .           >PENDING        >PENDING/>NODE_FAIL  .           .         .
            REFUSAL_WITHDRAWN    .           .               .                    Starting    .         .
            STOPPED              .           .               .                    Waiting     =TIMEOUT  .
            """;

    @Test
    void everyEventInEveryStateLeadsWhereTheTableSays() {
        List<List<String>> rows =
                TABLE.lines().map(line -> List.of(line.split("\\s+"))).toList();
        assertThat(rows.stream().skip(1).map(row -> Event.valueOf(row.getFirst())))
                .containsExactlyElementsOf(Arrays.asList(Event.values()));

        for (List<String> row : rows.subList(1, rows.size())) {
            for (int column = 1; column < row.size(); column++) {
                State state = state(rows.getFirst().get(column), null);
                Event event = Event.valueOf(row.getFirst());
                List<String> cell = List.of(row.get(column).split("/"));

                assertThat(TaskMachine.next(state, event, true))
                        .as("%s in %s", event, state)
                        .isEqualTo(state(cell.getFirst(), state));
                assertThat(TaskMachine.next(state, event, false))
                        .as("%s in %s, no requeue", event, state)
                        .isEqualTo(state(cell.getLast(), state));
            }
        }
    }

    private static State state(String text, State unchanged) {
        return switch (text) {
            case "." -> unchanged;
            case "Waiting" -> new TaskMachine.Waiting();
            case "Starting" -> new TaskMachine.Starting();
            case "Running" -> new TaskMachine.Running();
            default ->
                text.startsWith(">")
                        ? new TaskMachine.Stopping(JobState.valueOf(text.substring(1)))
                        : new TaskMachine.Finished(JobState.valueOf(text.substring(1)));
        };
    }
}
