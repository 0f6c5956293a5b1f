package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns of sshare that a member has. Fractions are text, with six decimals. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class ShareStatus {
    @JsonPropertyDescription("The user's name, if the member is a user.")
    public @Nullable String user;

    @JsonPropertyDescription("The namespace's name, if the member is a namespace.")
    public @Nullable String namespace;

    @JsonPropertyDescription("The partition, if the entry is restricted to one.")
    public @Nullable String partition;

    @JsonPropertyDescription("Its shares.")
    public @Nullable String shares;

    @JsonPropertyDescription("Its shares, as a fraction of the total shares at its level under the same parent.")
    public @Nullable String normShares;

    @JsonPropertyDescription("Its usage in billing-seconds, after decay.")
    public @Nullable Long rawUsage;

    @JsonPropertyDescription("Its usage, as a fraction of the total usage at its level under the same parent.")
    public @Nullable String effectiveUsage;

    @JsonPropertyDescription("normShares divided by effectiveUsage. Above 1, it has used less than its share.")
    public @Nullable String levelFs;

    @JsonPropertyDescription(
            "Its rank among all members of all accounts, from 0 to 1: the factor in its jobs' priority.")
    public @Nullable String fairShare;

    @JsonPropertyDescription("Why it has that rank, level by level. Only the first 20 members of an account have it.")
    public List<String> explanation = List.of();
}
