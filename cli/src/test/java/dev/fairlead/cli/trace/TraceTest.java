package dev.fairlead.cli.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.policy.Submission;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.simulation.TraceJob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraceTest {
    private static final String CSV = "id,submit,runtime,user,gpus\n7,2030-01-31T18:00:00,90,zoë,2\n";

    @TempDir
    Path folder;

    @Test
    void sacctGivesTheJobsThatRanAndNotTheirSteps() throws IOException {
        Trace trace = read("""
                JobID|JobName|User|Account|Partition|Submit|Start|End|TimelimitRaw|AllocTRES
                4|say "hi|alice|physics|gpu|2030-01-31T18:00:00|2030-01-31T18:05:00|2030-01-31T19:05:01|120|billing=64,cpu=64,energy=9,gres/gpu:a100=8,gres/gpu=8,mem=200G,node=2
                4.batch|batch||physics||2030-01-31T18:05:00|2030-01-31T18:05:00|2030-01-31T19:05:01||cpu=32,node=1
                5_1|notebook|bob|physics|gpu|2030-01-31T18:00:00|2030-01-31T18:00:00|2030-01-31T18:00:30|UNLIMITED|cpu=1,gres/shard=2,mem=1.50G,node=1
                6|cancelled|bob|physics|gpu|2030-01-31T18:00:00|None|2030-01-31T18:00:30|5|
                7|running|bob|physics|gpu|2030-01-31T18:00:00|2030-01-31T18:00:00|Unknown|5|cpu=1,node=1
                """);

        assertThat(trace.jobs())
                .containsExactly(
                        job(
                                "4",
                                "2030-01-31T18:00:00Z",
                                3601,
                                "alice",
                                "-A physics -p gpu -t 120 -N2 -c32 --mem=100G --gpus-per-node=a100:4"),
                        job(
                                "5_1",
                                "2030-01-31T18:00:00Z",
                                30,
                                "bob",
                                "-A physics -p gpu -t 0 -N1 -c1 --mem=1536 --gres=shard:2"));
        assertThat(trace.faults()).isEmpty();
        assertThat(trace.notes())
                .containsExactly(
                        "Columns that were not read: JobName.",
                        "Jobs left out since they never started or have not ended: 2.");
    }

    @Test
    void swfIsReadGzippedAsTheArchiveKeepsIt() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new GZIPOutputStream(bytes)) {
            zip.write("""
                    ; Version: 2.2
                      1  60  5  100  8 -1 -1  4  600  2048  1  3  9 -1 -1 -1 -1 -1
                      2  70 -1   -1 -1 -1 -1  4  600    -1  5  3  9 -1 -1 -1 -1 -1
                      3  80  5
                    """.getBytes(UTF_8));
        }

        Trace trace = read(bytes.toByteArray(), Map.of(), TimeLimitSource.TRACE);

        assertThat(trace.jobs())
                .containsExactly(job("1", "1970-01-01T00:01:00Z", 100, "3", "-A 9 -n4 -t 10 --mem-per-cpu=2"));
        assertThat(trace.faults()).singleElement().asString().endsWith(":4: a line of SWF has 18 numbers");
    }

    @Test
    void csvReadsTheSameHoweverItWasSaved() throws IOException {
        List<byte[]> forms = List.of(
                ("\uFEFF" + CSV.replace("\n", "\r\n").strip()).getBytes(UTF_8),
                CSV.getBytes(UTF_16),
                CSV.replace(",90,", ",9e+01,")
                        .replace(",2\n", ",2.0\n")
                        .replace("ë", "e\u0308")
                        .getBytes(UTF_8),
                CSV.replace(',', ';').replace(";90;", ";89,5;").getBytes(UTF_8),
                CSV.getBytes(ISO_8859_1),
                ("Jobs of January;;\n\n" + CSV.replace(',', ';') + ";;;;\n").getBytes(UTF_8),
                CSV.replace(',', '\t').replace("runtime", "Run Time").getBytes(UTF_8),
                CSV.replace(",90,", ",\"0:01:30\", ")
                        .replace("T18:00:00", " 19:00+01:00")
                        .getBytes(UTF_8));

        for (byte[] form : forms) {
            assertThat(read(form, Map.of(), TimeLimitSource.TRACE).jobs())
                    .containsExactly(job("7", "2030-01-31T18:00:00Z", 90, "zoë", "--gpus=2"));
        }
    }

    @Test
    void aNumberThatCouldBeThousandsOrDecimalsIsNotGuessed() throws IOException {
        assertThat(read("submit;runtime;gpus\n0;1.200;1").faults())
                .singleElement()
                .asString()
                .contains(":2: 1.200 could be");
    }

    @Test
    void columnsCanBeNamedAndLimitsMadeUp() throws IOException {
        byte[] csv = "when,duration,chips\n5,3601,1\n".getBytes(UTF_8);

        assertThat(read(csv, Map.of(Column.SUBMIT, "when", Column.GPUS, "chips"), TimeLimitSource.ROUNDED)
                        .jobs())
                .containsExactly(job("on line 2", "1970-01-01T00:00:05Z", 3601, null, "--gpus=1 -t 4h"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            01/02/2030 10:00,5,1,    | submit: "01/02/2030 10:00" is not a time with the year first
            2030-02-30T10:00,5,1,    | submit: there is no such time
            1896000000000,5,1,       | submit: "1896000000000" is not a time
            47546.333333,5,1,        | submit: 47546.333333 looks like a spreadsheet
            0,-5,1,                  | runtime: "-5" is not a length of time
            0,,1,                    | runtime: has no value
            0,5,0.5,                 | gpus: "0.5" is not a whole number
            0,5,1,--gres=shard:1     | a job takes whole GPUs, shards or MPS
            0,5,1,--array=1-9        | options: --array cannot be simulated
            0,5,1,-n1 : -n2          | options: a heterogeneous job cannot be simulated
            0,5                      | has 2 fields, and the header 4
            0,5,1,"-c 2              | a quote is not closed
            """)
    void aBadRowIsReportedByLineAndSpoilsNoOther(String row, String cause) throws IOException {
        Trace trace = read("submit,runtime,gpus,options\n0,5,1,\n" + row + "\n0,5,1,\n");

        assertThat(trace.faults()).singleElement().asString().contains("trace:3: " + cause);
        assertThat(trace.jobs()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            when,runtime,gpus           | --column submit=timestamp
            submit,gpus                 | needs a column runtime, or start and end
            submit,runtime,chips        | needs a column nodes, cpus, gpus
            submit,runtime,gpus,gpus    | two columns are named gpus
            ------------ ---------- --- | run sacct with -P
            """)
    void aHeaderThatWillNotDoSaysWhatIsMissing(String header, String cause) {
        assertThatThrownBy(() -> read(header + "\nx")).hasMessageContaining(cause);
    }

    private Trace read(String text) throws IOException {
        return read(text.getBytes(UTF_8), Map.of(), TimeLimitSource.TRACE);
    }

    private Trace read(byte[] bytes, Map<Column, String> headers, TimeLimitSource limits) throws IOException {
        return Trace.read(Files.write(folder.resolve("trace"), bytes), headers, limits);
    }

    private static TraceJob job(String id, String submitted, int seconds, String user, String options) {
        return new TraceJob(
                id,
                Instant.parse(submitted),
                Duration.ofSeconds(seconds),
                Submission.of(user, "default", SbatchOptions.parse(options)));
    }
}
