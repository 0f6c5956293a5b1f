package dev.fairlead.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.request.Memory.Per;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -t 1x                             ; --time: "1x" is not a time, such as 90
            --mem=1.5G                        ; --mem: "1.5G" is not an amount of memory, such as 500M
            --mem=999999999999T               ; --mem: more than 1 PiB
            --mem=1 --mem-per-gpu=1           ; --mem: cannot be combined with --mem-per-gpu
            --gres=gpu:2:a100                 ; --gres: "gpu:2:a100" is not name[:type][:count]
            --gres=gpu:1 --gpus-per-node=2    ; gpu is asked for twice
            --gres=gpu:999999999999T          ; is too large a count
            --gres=shard:1 --gpus=1           ; whole GPUs, shards or MPS, never two
            --gpus=a100:4 --gpus-per-task=t4:1; one and the same type
            --gpus=4 --gpus-per-node=2 -N3    ; come to 2 nodes, not 3
            --gpus=1 -c2 --cpus-per-gpu=2     ; per task or per GPU, not both
            -C a&(b|                          ; --constraint: "a&(b|" needs a feature at character 6
            -C [a*2&b*2] -N3                  ; the constraint needs 4 nodes
            -w n[1-3] -N2                     ; the node list has 3 nodes
            --gpu=1                           ; --gpu could be any of --gpu-bind
            -t                                ; --time needs a value
            """)
    void aBadRequestNamesItsFault(String options, String message) {
        assertThatThrownBy(() -> demand(options, ResourceRules.DEFAULT))
                .isInstanceOf(InvalidRequestException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            --gpus=a100:4 --gpus-per-task=2 ; cpu=2,gres/gpu=4,gres/gpu:a100=4,mem=2G,node=1
            --gres=gpu:1g.10gb:2            ; cpu=1,gres/gpu=2,gres/gpu:1g.10gb=2,mem=1G,node=1
            --gres=gpu:2 --gpus-per-node=2  ; cpu=1,gres/gpu=2,mem=1G,node=1
            --gres=gpu:2 --ntasks-per-gpu=3 ; cpu=6,gres/gpu=2,mem=6G,node=1
            --gres=mps:60,VRAM:32G -N2      ; cpu=2,gres/mps=120,mem=2G,node=2
            """)
    void optionsTogetherComeToAmounts(String options, String least) {
        assertThat(demand(options, ResourceRules.DEFAULT).least().total()).hasToString(least);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            --gres=gpu:2           ; cpu=12,gres/gpu=2,mem=40G,node=1
            --gres=gpu:2 -c 16     ; cpu=16,gres/gpu=2,mem=40G,node=1
            --gres=shard:2         ; cpu=1,gres/shard=2,mem=2G,node=1
            --mem=10G              ; cpu=3,mem=10G,node=1
            --mem-per-cpu=8G -c 2  ; cpu=4,mem=16G,node=1
            """)
    void aPartitionFillsInDefaultsAndTradesMemoryForCpus(String options, String least) {
        var rules = new ResourceRules(new Memory(Per.CPU, 2048), 20 * 1024, new Memory(Per.CPU, 4096), 6);

        assertThat(demand(options, rules).least().total()).hasToString(least);
    }

    @ParameterizedTest
    @CsvSource({"90s, 90", "1h30m, 5400", "2d, 172800", "0:01, 60", "1-0:0:1, 86460"})
    void unitsAreExactAndSlurmsFormsRoundUpToMinutes(String text, long seconds) {
        TimeLimit limit = TimeLimit.parse(text);

        assertThat(limit.seconds()).isEqualTo(seconds);
        assertThat(TimeLimit.parse(limit.toExactString())).isEqualTo(limit);
    }

    @Property(seed = "20300101", tries = 300)
    void everyTimeLimitReadsBackAsItWasWritten(@ForAll @LongRange(min = 1, max = 8_000_000_000_000L) long seconds) {
        for (TimeLimit limit : List.of(new TimeLimit(seconds), TimeLimit.ofMinutes(Math.ceilDiv(seconds, 60)))) {
            assertThat(TimeLimit.parse(limit.toExactString())).isEqualTo(limit);
        }
    }

    @Test
    void aLimitThatIsTooLongToWriteOutIsNone() {
        assertThat(TimeLimit.parse("999999999-99999999")).isEqualTo(TimeLimit.UNLIMITED);
        assertThat(TimeLimit.parse("99999999d99999999s")).isEqualTo(TimeLimit.UNLIMITED);
    }

    @Test
    void andAndOrBindEquallyFromTheLeft() {
        Constraint constraint = Constraint.parse("smt|intel&ib");

        assertThat(constraint.allows(Set.of("smt"))).isFalse();
        assertThat(constraint.allows(Set.of("smt", "ib"))).isTrue();
    }

    @Test
    void aFaultInAScriptNamesItsLine() {
        assertThatThrownBy(() -> BatchScript.options("#!/bin/sh\n#SBATCH -c 4\n\n#SBATCH --bogus\n#SBATCH -t 5\n"))
                .hasMessageStartingWith("line 4: \"--bogus\" is not an option");
    }

    @Test
    void anyMixOfOptionsIsEitherRefusedOrSound() {
        var random = new Random(1);
        List<String> values = List.of(
                "0",
                "1",
                "2",
                "3",
                "8",
                "1000000",
                "2-4",
                "a:2",
                "gpu:2",
                "mps:5",
                "n[1-2]",
                "[a*2&b*1]",
                "1T",
                "(",
                "");
        List<RequestOption> options = List.of(RequestOption.values());
        int sound = 0;
        for (int round = 0; round < 20_000; round++) {
            StringBuilder line = new StringBuilder();
            for (int i = random.nextInt(5); i >= 0; i--) {
                RequestOption option = options.get(random.nextInt(options.size()));
                line.append(" --" + option.flag() + "="
                        + values.get(random.nextInt(random.nextBoolean() ? 6 : values.size())));
            }
            Demand demand;
            try {
                demand = demand(line.toString(), ResourceRules.DEFAULT);
            } catch (InvalidRequestException refused) {
                continue;
            }
            sound++;
            assertThat(demand.minNodes()).as("%s", line).isBetween(1, demand.maxNodes());
            assertThat((demand.tasks() == 0) != (demand.tasksPerNode() == 0))
                    .as("%s", line)
                    .isTrue();
            assertThat(demand.least().total().asMap().values()).as("%s", line).allMatch(amount -> amount > 0);
        }
        assertThat(sound).isGreaterThan(2_000);
    }

    private static Demand demand(String options, ResourceRules rules) {
        return SbatchOptions.parse(options).request().resolve(rules);
    }

    @Test
    void ofTwoCountsForOneTypeAJobGetsTheLarger() {
        for (String gres : List.of("gpu:1,gpu:2", "gpu:2,gpu:1")) {
            Demand demand = SbatchOptions.parse("--gres=" + gres).request().resolve(ResourceRules.DEFAULT);

            assertThat(demand.cards().count()).isEqualTo(2);
        }
    }
}
