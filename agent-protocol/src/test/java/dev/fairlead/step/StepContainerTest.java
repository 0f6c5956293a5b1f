package dev.fairlead.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepContainerTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource({
        "python, docker://docker.io#library/python:latest, true",
        "nvcr.io/nvidia/pytorch:23.10, nvcr.io#nvidia/pytorch:23.10, true",
        "host:5000/app, host:5000#app:latest, true",
        "python:3, python, false",
        "quay.io/python, python, false"
    })
    void anImageIsTheSameInEachOfItsSpellings(String one, String other, boolean same) {
        assertThat(ImageName.parse(one).isSameAs(ImageName.parse(other))).isEqualTo(same);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --container-image=busybox:1            | --container-image: the step asks for busybox:1, but all steps run in the job's image, python:3
            --image=busybox:1                      | --image: the step asks for busybox:1
            --container-image=./app.sqsh           | --container-image: ./app.sqsh is a file
            --container-mounts=/srv/datasets:/data | --container-mounts: /srv/datasets cannot be mounted at /data
            --container-mounts=/absent:/absent     | --container-mounts: the job has no /absent
            --container-mounts=SCRATCH:SCRATCH:ro  | cannot be made read-only
            --container-name=other                 | --container-name: this job has no container called other
            """)
    void aStepThatAsksForAnotherContainerFailsByName(String line, String message) {
        assertThatThrownBy(() -> srun(line)).hasMessageContaining(message);
    }

    @Test
    void aStepMayAskForWhatItsJobHasAndNameItForLaterSteps() {
        assertThatCode(() -> {
                    srun("--container-image=docker://python:3 --container-mounts=SCRATCH:SCRATCH/ --container-name=c");
                    srun("--container-name=c:exec");
                    srun("FAIRLEAD_CONTAINER_NAME=whole --container-name=whole");
                })
                .doesNotThrowAnyException();
    }

    private void srun(String line) throws IOException {
        StepComponent step = new TestJob(List.of(new JobNode("n1", 1, 1, 0)), "FAIRLEAD_IMAGE=python:3")
                .read(line.replace("SCRATCH", scratch.toString()));
        assertThat(step.namesContainer()).isTrue();
        new StepContainer(step.options(), step.environment(), scratch).require();
    }
}
