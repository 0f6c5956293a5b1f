package dev.fairlead.policy;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One member in one account: a leaf of the share tree, to which usage is charged.
 *
 * @param partition null unless it is for that partition alone
 */
public record Association(
        String account, Member member, @Nullable String partition) {
    public Association(String account, Member member) {
        this(account, member, null);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Association that
                && account.equals(that.account)
                && member.equals(that.member)
                && Objects.equals(partition, that.partition);
    }

    // With the default multiplier of 31, numbered accounts and numbered users would collide by the hundred.
    @Override
    public int hashCode() {
        return account.hashCode() * 0x9E3779B1 + member.name().hashCode() + Objects.hashCode(partition);
    }

    @Override
    public String toString() {
        return member + " in account " + account + (partition == null ? "" : " for partition " + partition);
    }
}
