package dev.fairlead.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.cli.Run;
import java.io.IOException;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a script's header says for its steps, and what its steps say for the job. */
class OptionsForStepsTest {

    @Test
    void optionsForTheStepsBecomeVariablesOfTheJob() throws IOException {
        Run run = convert("""
            #SBATCH -n2 --gpus-per-node=2 --gpu-bind=single:1 -m cyclic -O
            #SBATCH --container-image=app:1 --container-mounts=/data:/data --container-name=app""");

        assertThat(spec(run).path("env").toString()).isEqualTo("""
            {"FAIRLEAD_CONTAINER_MOUNTS":"/data:/data","FAIRLEAD_CONTAINER_NAME":"app","SLURM_DISTRIBUTION":"cyclic",\
            "SLURM_OVERCOMMIT":"1","SLURM_TRES_BIND":"gres/gpu:single:1"}""");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void eachComponentHasItsOwnBinding() throws IOException {
        Run run = convert("#SBATCH -G1 --gpu-bind=none\n#SBATCH hetjob\n#SBATCH -n1\n#SBATCH hetjob\n"
                + "#SBATCH -n2 --tres-per-task=gres/gpu=1 --tres-bind=gres/gpu:closest");

        assertThat(spec(run).path("env").toString()).isEqualTo("""
            {"SLURM_TRES_BIND_HET_GROUP_0":"gres/gpu:none","SLURM_TRES_BIND_HET_GROUP_2":"gres/gpu:closest"}""");
        assertThat(spec(run).at("/components/2/gpusPerTask").asInt()).isEqualTo(1);
    }

    @Test
    void licencesPreferredFeaturesAndNodesOfOneOwnerAreFields() throws IOException {
        JsonNode spec = spec(convert("#SBATCH -L matlab,ansys=2,matlab --prefer=fast --exclusive=user"));

        assertThat(spec.path("licenses").asText()).isEqualTo("ansys:2,matlab:2");
        assertThat(spec.path("prefer").asText()).isEqualTo("fast");
        assertThat(spec.path("exclusiveUser").asBoolean()).isTrue();
        assertThat(spec.has("exclusive")).isFalse();
    }

    @Test
    void aHeterogeneousJobHasThemAsAWholeButPrefersNothing() throws IOException {
        JsonNode spec = spec(convert("#SBATCH -L matlab\n#SBATCH hetjob\n#SBATCH -c2 --exclusive=user"));

        assertThat(spec.path("licenses").asText()).isEqualTo("matlab:1");
        assertThat(spec.path("exclusiveUser").asBoolean()).isTrue();
        assertThat(convert("#SBATCH -c1\n#SBATCH hetjob\n#SBATCH --prefer=fast").err())
                .contains("input:4: --prefer: a heterogeneous job cannot prefer features");
    }

    @Test
    void killOnInvalidDependencyIsAField() throws IOException {
        assertThat(spec(convert("#SBATCH -d afterok:1 --kill-on-invalid-dep=yes"))
                        .path("killOnInvalidDependency")
                        .asBoolean())
                .isTrue();
        assertThat(spec(convert("#SBATCH --kill-on-invalid-dep=no"))
                        .path("killOnInvalidDependency")
                        .asText())
                .isEqualTo("false");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "srun --container-image=busybox:1 true",
                "srun\t-n $((2 * N)) -N $(wc -l <hosts) \\\n  --container-image 'docker://busybox:1' \\\n  true",
                "cd /data && A=1 time /usr/bin/srun -l --container-image=\"busybox:1\" true >log 2>&1 &",
                "if ! srun --image=busybox:1 true; then srun --container-image=docker.io#busybox:1 false; fi",
                "# it's only a comment\nsrun --container-image=busybox:1 true # --container-image=other",
                "cat <<-'END' >child\n\tsrun --container-image=other it's\n\tEND\nsrun --container-image=busybox:1 true",
                "read x <<<END\nsrun -n1 true : --container-image=busybox:1 false",
                "srun \\\r\n --container-image=busybox:1\\\r\n true\r\n"
            })
    void theJobRunsInTheOneImageThatItsStepsSpellOut(String body) throws IOException {
        Run run = convert(body);

        assertThat(spec(run).path("image").asText()).isEqualTo("busybox:1");
        assertThat(run.err()).hasLineCount(1).contains("the whole job runs in busybox:1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "srun --container-image=$IMAGE true",
                "srun --container-image=\"app:${TAG}\" true",
                "srun --container-image=`cat image` true",
                "srun $OPTIONS --container-image=busybox:1 true",
                "OPTIONS='--container-image=busybox:1'",
                "srun ./launch --container-image=busybox:1",
                "echo srun --container-image=busybox:1 true"
            })
    void anyOtherMentionChoosesNoImageAndIsWarnedOf(String body) throws IOException {
        Run run = convert(body);

        assertThat(spec(run).has("image")).isFalse();
        assertThat(run.err()).contains("standard input:2: --container-image", "#SBATCH line");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            srun --container-image=a true;;srun --container-image=b true | input:4: --container-image: the step asks for b and the job runs in a
            ;#SBATCH --container-image=a;srun --container-image=b true   | input:4: --container-image: the step asks for b and the job runs in a
            srun --container-image=/images/a.sqsh true                   | input:2: --container-image: /images/a.sqsh is a file
            ;#SBATCH --container-mounts=/srv/data:/data                  | input:3: --container-mounts: /srv/data cannot be mounted at /data
            ;#SBATCH --container-name=old                                | input:3: --container-name: no container outlives
            ;#SBATCH --gpu-bind=bogus                                    | input:3: --gpu-bind: "bogus" is not a binding
            ;#SBATCH --kill-on-invalid-dep=maybe                         | input:3: --kill-on-invalid-dep: "maybe" is not
            ;#SBATCH --exclusive=bogus                                   | input:3: --exclusive: "bogus" is not
            ;#SBATCH --exclusive=topo                                    | input:3: --exclusive=topo is not supported
            ;#SBATCH --licenses=matlab:x                                 | input:3: --licenses: "matlab:x" is not a licence
            """)
    void whatCannotBeHonouredIsRefusedWithItsLine(String lines, String message) {
        Run run = convert(lines.replace(';', '\n'));

        assertThat(run.err()).contains(message);
        assertThat(run.code()).isEqualTo(1);
    }

    @Test
    void srunRefusesWhatItsStepWouldBeforeItSubmitsAJob() {
        assertThat(Run.of("srun", "-m", "plane=2", "true").err()).contains("--distribution=plane=2 is not supported");
        assertThat(Run.of(Map.of("SLURM_TASK_PROLOG", "/setup"), "", Clock.systemUTC(), "srun", "true")
                        .err())
                .contains("SLURM_TASK_PROLOG: --task-prolog=/setup is not supported");
    }

    private static Run convert(String lines) {
        return Run.of(Map.of(), "#!/bin/bash\n" + lines + "\n", Clock.systemUTC(), "convert", "-o", "json", "-");
    }

    private static JsonNode spec(Run run) throws IOException {
        assertThat(run.code()).as(run.err()).isZero();
        return new ObjectMapper().readTree(run.out()).path("spec");
    }
}
