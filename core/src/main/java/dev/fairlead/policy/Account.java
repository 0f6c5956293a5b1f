package dev.fairlead.policy;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bank account of the share tree.
 *
 * @param parent ignored for {@link #ROOT} itself
 * @param open anyone who has no account of their own may charge it
 */
public record Account(String name, String parent, Terms terms, boolean open, List<Membership> members) {
    /** The top of the tree, which exists whether or not anyone defines it. */
    public static final String ROOT = "root";

    /**
     * A member's terms here, and whether this is the account of their jobs that name none.
     *
     * @param partition null unless the terms are for that partition alone
     */
    public record Membership(
            Member member,
            Terms terms,
            boolean preferred,
            @Nullable String partition) {
        public Membership(Member member, Terms terms, boolean preferred) {
            this(member, terms, preferred, null);
        }

        public Association in(Account account) {
            return new Association(account.name(), member, partition);
        }

        public static Membership user(String name, Terms terms) {
            return new Membership(Member.user(name), terms, false);
        }
    }

    public Account {
        members = List.copyOf(members);
    }

    /** An account under the root that anyone may charge. */
    public static Account open(String name) {
        return new Account(name, ROOT, Terms.DEFAULT, true, List.of());
    }
}
