package dev.fairlead.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a site's limits, budgets and defaults mean after the import, and what is said where a file is missing. */
class ImportedPolicyTest {
    private static final String CONF = """
            NodeName=n1 CPUs=16 RealMemory=256000 Gres=gpu:h100:8
            PartitionName=main Nodes=ALL Default=YES
            """;

    @TempDir
    Path site;

    @BeforeEach
    void aSiteWithOneBudget() throws IOException {
        write("slurm.conf", CONF);
        write("accounts.cfg", """
                Cluster - 'lab':Fairshare=1:QOS='normal'
                Parent - 'root'
                Account - 'optics':GrpTRESMins=cpu=100000
                Parent - 'optics'
                User - 'ada'
                User - 'ben'
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Name|Flags|MaxWall|MaxTRESPU\nnormal|DenyOnLimit|12:00:00|gres/gpu=2",
                "MaxTRESPU|name|MaxWall|\ngres/gpu=2|normal|12:00:00|\n\n",
                "Name|MaxWall\nnormal|12:00:00\nName|MaxTRESPU\nnormal|gres/gpu=2"
            })
    void theQosNormalKeepsItsLimits(String table) throws IOException {
        write("qos.txt", table);

        assertThat(trial("--gres=gpu:3 -t 1")).contains("(QOSMaxGRESPerUser)");
        assertThat(trial("-t 13:00:00")).contains("(QOSMaxWallDurationPerJobLimit)");
        assertThat(trial("--gres=gpu:2 -t 12:00:00")).contains("to start at");
        assertThat(imported().err()).doesNotContain("no file defines the QOS normal");
    }

    @Test
    void whatIsMissingIsAskedFor() {
        assertThat(imported().err())
                .contains("no file defines the QOS normal", "sacctmgr -P show qos")
                .contains("Account optics: the budget GrpTRESMins starts afresh")
                .contains("fair share starts afresh");
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
                Account|User|RawUsage|GrpTRESRaw
                 optics||0|cpu=99990,energy=5
                  optics|ada|0|cpu=90000
                  optics|ben|0|cpu=990
                """, """
                ClusterName=lab Account=optics UserName= Partition= Priority=0 ID=3
                    GrpTRESMins=cpu=100000(99990),fs/disk=N(3)
                ClusterName=lab Account=optics UserName=ada(2001) Partition= Priority=0 ID=4
                    GrpTRESMins=cpu=N(90000)
                """})
    void aBudgetStaysSpentAlsoByUsersWhoHaveLeft(String usage) throws IOException {
        write("usage.txt", usage);

        assertThat(trial("-c 9 -t 1")).contains("to start at");
        assertThat(trial("-c 11 -t 1")).contains("(AssocGrpCPUMinutesLimit)");
        assertThat(imported().err()).doesNotContain("the budget");
    }

    @Test
    void soDoesABudgetOfRunTime() throws IOException {
        write("qos.txt", "Name|GrpWall\nnormal|01:40:00");
        assertThat(imported().err()).contains("QOS normal: the budget GrpWall starts afresh");
        write("budgets.txt", "QOS=normal(1)\n    GrpSubmitJobs=N(0) GrpWall=100(60.42)");

        assertThat(trial("-t 39")).contains("to start at");
        assertThat(trial("-t 41")).contains("(QOSGrpWallLimit)");
    }

    @Test
    void aBudgetOfBillingIsNotSpentTwice() throws IOException {
        write("accounts.cfg", "Account - 'optics':GrpTRESMins=billing=100\nParent - 'optics'\nUser - 'ada'");
        write("usage.txt", "Account|User|RawUsage|GrpTRESRaw\noptics||3600|billing=60\noptics|ada|3600|billing=60");

        assertThat(trial("-c 1 -t 39")).contains("to start at");
        assertThat(trial("-c 1 -t 41")).contains("(AssocGrpBillingMinutes)");
    }

    @ParameterizedTest
    @CsvSource({"MaxMemPerCPU=4000, 4", "MaxMemPerCPU=4000, 16", "MaxMemPerNode=32000, 4", "MaxMemPerNode=32000, 16"})
    void theDefaultMemoryStaysWithinTheSitesMaximum(String maximum, int cpus) throws IOException {
        for (String conf : List.of(CONF.strip() + " " + maximum, maximum + "\n" + CONF)) {
            write("slurm.conf", conf);

            assertThat(trial("-t 1 -c " + cpus)).contains("using " + cpus + " processors");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"DependencyParameters", "SchedulerParameters"})
    void theSiteStillCancelsJobsWhoseDependencyFails(String key) throws IOException {
        write("slurm.conf", CONF + key + "=max_depend_depth=5,kill_invalid_depend");

        assertThat(imported().out()).contains("killOnInvalidDependency: true");
        assertThat(imported().err()).contains("slurm.conf:3: " + key + "=max_depend_depth=5 is left out");
    }

    @ParameterizedTest
    @ValueSource(strings = {" OverSubscribe=EXCLUSIVE", " Shared=exclusive", "\nSelectType=select/linear"})
    void aSiteThatGivesWholeNodesStillDoes(String setting) throws IOException {
        assertThat(trial("-t 1 -c 2")).contains("using 2 processors");
        write("slurm.conf", CONF.strip() + setting);

        assertThat(trial("-t 1 -c 2")).contains("using 16 processors");
        assertThat(Run.of("sinfo", "--from=" + site, "-h", "-o", "%h").out()).isEqualTo("EXCLUSIVE\n");
        assertThat(Run.of("scontrol", "--from=" + site, "show", "partition").out())
                .contains("OverSubscribe=EXCLUSIVE");
    }

    @Test
    void settingsThatChangeNoJobShareOneLine() throws IOException {
        long notes = imported().err().lines().count();
        write("slurm.conf", CONF + "SlurmUser=slurm\nAuthType=auth/munge\nJobCompLoc=/var/log/jobs\nMaxJobCount=9");

        assertThat(imported().err())
                .contains("daemons and records: AuthType, JobCompLoc, SlurmUser\n")
                .contains("slurm.conf:6: MaxJobCount is left out")
                .hasLineCount((int) notes + 2);
    }

    @Test
    void aSiteWithoutAccountsIsToldToKeepTheCharts() throws IOException {
        assertThat(imported().err()).doesNotContain("keep the chart's account");
        Files.delete(site.resolve("accounts.cfg"));
        assertThat(imported().err()).contains("keep the chart's account");
    }

    @Test
    void fromPrintsTheNotesOfImport() throws IOException {
        write("usage.txt", " optics||1|1.000000|900|1.000000|\n  optics|ada|1|0.500000|900|1.000000|0.500000");
        List<String> notes = Run.of("import", "--image=any", site.toString())
                .err()
                .lines()
                .map(note -> "warning: " + note)
                .toList();

        assertThat(notes).anyMatch(note -> note.contains("usage.txt is left out"));
        assertThat(Run.of("sshare", "--from=" + site).err().lines()).containsExactlyElementsOf(notes);
    }

    @Test
    void fromNamesTheKindsThatItDoesNotRead() throws IOException {
        write("more.yaml", "kind: BatchJob\nmetadata: {name: course}");

        assertThat(Run.of("sinfo", "--from=" + site).err()).contains("not read: BatchJob");
    }

    @Test
    void anAssociationThatOnlySshareHasIsNamed() throws IOException {
        write("usage.txt", "Account|User|RawUsage\noptics|ada|900\noptics|Ada|5");

        assertThat(imported().err()).contains("usage.txt:3: the dump lacks this association");
    }

    @Test
    void anOlderHeaderOfSshareIsRead() throws IOException {
        write("usage.txt", "Account|User|Raw Shares|Raw Usage\noptics|ada|1|900");

        assertThat(imported().out()).contains("importedUsage: 900");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "Name|MaxWall;normal|soon;bad.txt:2: MaxWall",
                "Name|MaxWall;normal;bad.txt:2: it has 1 columns",
                "Name|MaxWall;normal|10|20;bad.txt:2: it has 3 columns",
                "Account|User|RawUsage|GrpTRESRaw;optics||1|cpu=many;bad.txt:2: GrpTRESRaw",
                "ClusterName=lab Account=optics UserName= Partition=;GrpTRESMins=cpu=5;bad.txt:2"
            })
    void aBadFigureIsNamedWithItsPlace(String first, String second, String place) throws IOException {
        write("bad.txt", first + "\n" + second);

        assertThat(imported().code()).isOne();
        assertThat(imported().err()).contains(place);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "AccountingStorageEnforce=limits|lacks safe|true",
                "AccountingStorageEnforce=safe|AccountingStorageEnforce|false",
                "AccountingStorageEnforce=qos|lacks limits|true",
                "AccountingStorageEnforce=qos|lacks associations|false",
                "AccountingStorageEnforce=all|WCKey|true",
                "MpiDefault=none|MpiDefault|false",
                "MpiDefault=pmix|MpiDefault=pmix is left out|true",
                "PartitionName=p Nodes=n1 OverSubscribe=NO|OverSubscribe|false",
                "PartitionName=p Nodes=n1 OverSubscribe=FORCE:2|OverSubscribe=FORCE:2 is left out|true",
                "SelectTypeParameters=CR_Socket_Memory|whole sockets|true",
                "SelectTypeParameters=CR_Core_Memory,CR_LLN|cr_lln|true",
                "SelectTypeParameters=CR_Core_Memory|SelectTypeParameters|false",
                "EnforcePartLimits=ANY|EnforcePartLimits|false",
                "EnforcePartLimits=ALL|several partitions|true",
                "JobSubmitPlugins=lua|ValidatingAdmissionPolicy|true"
            })
    void aSwitchIsNamedOnlyWhereItMakesADifference(String setting, String words, boolean named) throws IOException {
        write("slurm.conf", CONF + setting);

        assertThat(imported().err().contains(words)).as(imported().err()).isEqualTo(named);
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(site.resolve(name), text);
    }

    private Run imported() {
        return Run.of("import", site.toString());
    }

    /** The last line, which follows the notes. */
    private String trial(String options) {
        String[] words = Stream.concat(
                        Stream.of("sbatch", "--test-only", "--from=" + site, "--uid=ada", "--wrap=true"),
                        Stream.of(options.split(" ", -1)))
                .toArray(String[]::new);
        return Run.of(words).err().lines().toList().getLast();
    }
}
