package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

@JsonClassDescription("What an attempt is charged for each second.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class AttemptPrice {
    @JsonPropertyDescription(
            "The resources that the attempt holds, multiplied by the billing weights of its partition.")
    public double billing;

    @JsonPropertyDescription("The usage factor of its QOS.")
    public double usageFactor;

    @JsonPropertyDescription("The QOS whose budgets are charged: that of the partition and that of the job.")
    public List<String> qos = List.of();
}
