package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

/** An object in the job's namespace that has a workload's pods made. */
public record WorkloadOwner(
        @JsonPropertyDescription("Its group and version, such as batch/v1.") @Required
        String apiVersion,

        @JsonPropertyDescription("Its kind, such as Job.") @Required
        String kind,

        @JsonPropertyDescription("Its name.") @Required String name,

        @JsonPropertyDescription("Its uid. An object with the same name and another uid is left alone.") @Required
        String uid) {}
