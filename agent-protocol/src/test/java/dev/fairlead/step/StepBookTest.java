package dev.fairlead.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.request.Dialect;
import dev.fairlead.request.SbatchOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What Slurm's recorded steps, which run end to end, do not show. */
class StepBookTest {
    private final List<JobNode> nodes = List.of(new JobNode("n1", 4, 4, 1), new JobNode("n2", 4, 4, 2));
    private final StepBook book = new StepBook(nodes);

    @Test
    void aTotalOfGpusIsSpreadOverAnUnevenAllocation() {
        assertThat(srun("--gpus=3").orElseThrow().parts())
                .map(Step.Part::gpus)
                .containsExactly(List.of(0), List.of(0, 1));
        assertThatThrownBy(() -> srun("--gpus=4")).hasMessageContaining("Insufficient GRES");
    }

    @Test
    void aStepGoesToTheNodeThatHasItsGpus() {
        assertThat(srun("-N1", "--gpus=2").orElseThrow().parts())
                .map(Step.Part::node)
                .containsExactly(1);
    }

    private Optional<Step> srun(String... words) {
        var options = SbatchOptions.parseLeading(List.of(words).listIterator(), Dialect.SRUN);
        return book.open(List.of(StepRequest.parse(
                        StepRequest.of(options, Map.of(), nodes, _ -> {}).toString())))
                .map(List::getFirst);
    }
}
