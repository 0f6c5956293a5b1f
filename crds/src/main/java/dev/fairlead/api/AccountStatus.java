package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The account's standing, as sshare shows it. It lags a little behind what the scheduler uses.")
public final class AccountStatus extends ReconciledStatus {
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

    @JsonPropertyDescription("The resource-minutes that count against grpTresMins, after decay.")
    public @Nullable String tresMinutes;

    @JsonPropertyDescription(
            "Its users and namespaces. If there are more than 200, only the 200 with the most usage are listed.")
    public List<ShareStatus> members = List.of();
}
