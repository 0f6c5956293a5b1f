package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The reservation takes the nodes that match all of nodes, nodeSelector and partition, or only"
        + " nodeCount of them. Jobs that already run there are left to finish.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
        value = "has(self.endTime) != has(self.duration)",
        message = "set one of endTime and duration, such as duration: 4h or duration: UNLIMITED",
        fieldPath = ".duration")
@ValidationRule(
        value = "has(self.nodes) || has(self.nodeSelector) || has(self.partition) || has(self.nodeCount)",
        message = "say which nodes with nodes, nodeSelector, partition or nodeCount, such as nodes: ALL",
        fieldPath = ".nodes")
@ValidationRule(
        value = "has(self.users) || has(self.accounts) || (has(self.maintenance) && self.maintenance)",
        message = "say whom it is for, such as users: [alice], accounts: [vision] or maintenance: true",
        fieldPath = ".users")
public final class ReservationSpec {
    private static final String INSTANT =
            "self.matches(r'^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?(Z|[+-]\\d\\d:\\d\\d)$')";
    private static final String INSTANT_HINT =
            "must be a date and time with its zone, such as \"2030-01-31T08:00:00Z\"";

    @JsonPropertyDescription("When it begins. Default: when it was created.")
    @Size(max = 64)
    @ValidationRule(value = INSTANT, message = INSTANT_HINT)
    public @Nullable String startTime;

    @JsonPropertyDescription("When it ends.")
    @Size(max = 64)
    @ValidationRule(value = INSTANT, message = INSTANT_HINT)
    public @Nullable String endTime;

    @JsonPropertyDescription("How long it lasts, in Slurm's forms (4:00:00, 2-12), with units (4h), or UNLIMITED.")
    @Size(max = 64)
    @ValidationRule(
            value = "self == 'UNLIMITED' || " + PolicySyntax.SPAN,
            message = PolicySyntax.SPAN_HINT + ", or UNLIMITED")
    public @Nullable String duration;

    @JsonPropertyDescription("Nodes by name, as a host list such as gpu[01-04], or ALL.")
    @Size(max = 65536)
    public @Nullable String nodes;

    @JsonPropertyDescription("Labels that its nodes have.")
    public Map<String, String> nodeSelector = Map.of();

    @JsonPropertyDescription("The Partition that its nodes belong to.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String partition;

    @JsonPropertyDescription(
            "How many of the matching nodes to take. Those that will be free soonest are chosen, and one"
                    + " that leaves service is replaced.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer nodeCount;

    @JsonPropertyDescription("The users whose jobs may name it.")
    @Size(min = 1, max = 1024)
    public List<@Size(max = 253) String> users = List.of();

    @JsonPropertyDescription("The Accounts whose jobs may name it, with those below them.")
    @Size(min = 1, max = 1024)
    public List<@Size(max = 253) String> accounts = List.of();

    @JsonPropertyDescription(
            "Reserves the nodes for maintenance. Such a reservation needs no users, and may overlap other"
                    + " reservations, which it then overrides.")
    public @Nullable Boolean maintenance;
}
