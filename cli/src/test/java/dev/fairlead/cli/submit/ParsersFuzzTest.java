package dev.fairlead.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.request.ComponentOptions;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.slurm.SlurmSite;
import dev.fairlead.translation.slurm.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a file holds, the answer is a result or a message. With JAZZER_FUZZ=1 Jazzer searches for an exception. */
class ParsersFuzzTest {
    static Stream<Arguments> seeds() throws IOException {
        List<String> texts = new ArrayList<>(
                List.of(
                        "#!/bin/sh\n#SBATCH -N 2-4 --gres=gpu:a100:2 -t 1-2:03 --mem=4G -a 1-9:2%3 -d afterok:1_2?singleton -C [a*2&b] -w n[01-3] -b now+1hour --signal=B:USR1@60 --export=A=1\n"));
        for (String name : List.of("slurm.conf", "accounts.cfg", "usage.txt")) {
            texts.add(Files.readString(Path.of("../examples/slurm-site", name)));
        }
        texts.add(texts.get(1) + "NodeSet=fast Feature=ib\nNodeName=gpu04 Name=gpu Type=l4 File=/dev/nvidia[0-1]\n");
        return texts.stream().map(text -> Arguments.of((Object) text.getBytes(UTF_8)));
    }

    @MethodSource("seeds")
    @FuzzTest(maxExecutions = 15_000)
    void noInputIsAFaultInFairlead(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        try {
            if (text.startsWith("#!")) {
                var components = ComponentOptions.carryOver(new JobScript("script", "job", text).components());
                JobOptions options = JobOptions.of(components);
                JobSpec.of(options.whole(), Path.of("/"), ZonedDateTime.parse("2030-01-01T00:00Z"));
                options.components().forEach(component -> JobSpec.ofComponent(component, 0));
            } else {
                Rulebook.of(SlurmSite.of(List.of(new SourceFile("file", text)), (from, _) -> from)
                        .objects());
            }
        } catch (InvalidRequestException | BadInputException refusal) {
            assertThat(refusal).message().isNotBlank();
        }
    }
}
