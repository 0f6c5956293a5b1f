package dev.fairlead.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A reservation carries over, or the report says what becomes of it. */
class ImportedReservationsTest {
    private static final String COURSE = """
            ReservationName=course StartTime=2090-01-31T08:00:00+0100 EndTime=2090-02-01T08:00:00+0100 Duration=1-00:00:00
               Nodes=GPU_1 NodeCnt=1 CoreCnt=4 Features=(null) PartitionName=(null) Flags=SPEC_NODES
               Users=ada Groups=(null) Accounts=(null) Licenses=(null) State=INACTIVE BurstBuffer=(null)
               MaxStartDelay=(null) Comment=ask Users=ben
            """;

    @TempDir
    Path site;

    @BeforeEach
    void aSiteWithTwoNodes() throws IOException {
        write("slurm.conf", "NodeName=GPU_[1-2] CPUs=4 RealMemory=4000\nPartitionName=p Nodes=ALL Default=YES");
    }

    @Test
    void itHoldsItsNodesAtTheSameInstantOnOneLineOrSeveral() throws IOException {
        for (String text : new String[] {COURSE, COURSE.replace("\n", "")}) {
            write("reservations.txt", text);

            assertThat(imported().out()).contains("2090-01-31T07:00:00Z", "ada").doesNotContain("ben");
            assertThat(imported().err()).doesNotContainIgnoringCase("reservation");
            assertThat(Run.of("sbatch", "--test-only", "--from=" + site, "--wrap=true")
                            .err())
                    .contains("on nodes gpu-2");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SPEC_NODES      | DAILY               | true  | is DAILY in Slurm; here it holds once
            SPEC_NODES      | MAGNETIC            | true  | loses its flag MAGNETIC
            Licenses=(null) | Licenses=matlab:2   | true  | loses its Licenses
            Accounts=(null) | Accounts=optics     | true  | is for its users under any account
            =course         | =Course_1           | true  | is called course-1 here, and jobs may use either
            =course         | =course.1           | true  | is called course-1 here, and jobs must name it so
            +0100           | ''                  | true  | taken as UTC
            SPEC_NODES      | TIME_FLOAT          | false | cannot move with the time
            Users=ada       | Users=-ada          | false | lists the users or accounts
            Users=ada       | Users=(null)        | false | lists the users or accounts
            Nodes=GPU_1     | Nodes=(null)        | false | only whole nodes
            Flags=          | CoreIDs=0-1 Flags=  | false | only whole nodes
            08:00:00+0100   | 8h                  | false | reservations.txt:1: StartTime
            EndTime         | Until               | false | reservations.txt:1: the reservation has no EndTime
            """)
    void whatDoesNotCarryOverIsNamed(String text, String replacement, boolean kept, String note) throws IOException {
        write("reservations.txt", COURSE.replace(text, replacement));

        assertThat(imported().err()).contains(note);
        assertThat(imported().out().contains("Reservation")).isEqualTo(kept);
    }

    @Test
    void theyAreAskedForUntilAFileSaysThatThereAreNone() throws IOException {
        assertThat(imported().err()).contains("scontrol show reservation");
        write("reservations.txt", "No reservations in the system\n");
        assertThat(imported().err()).doesNotContainIgnoringCase("reservation");
    }

    @Test
    void fromSaysWhyOneIsNotInForceAndSimulateThatItReadsNone() throws IOException {
        write("reservations.txt", COURSE + COURSE.replace("=course", "=rival"));
        Path trace = write(".trace", "submit,runtime,cpus\n0,60,1");

        assertThat(Run.of("sinfo", "--from=" + site).err()).contains("Reservation rival: reservation course has");
        assertThat(Run.of("simulate", "--from=" + site, trace.toString()).out()).contains("not read: Reservation");
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(site.resolve(name), text);
    }

    private Run imported() {
        return Run.of("import", site.toString());
    }
}
