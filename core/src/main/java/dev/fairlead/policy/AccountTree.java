package dev.fairlead.policy;

import dev.fairlead.policy.Account.Membership;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The accounts that can be reached from the root. Any other is kept aside with the reason, and harms no other. */
public final class AccountTree {
    private final Map<String, Account> all = new TreeMap<>();
    private final Map<String, Account> reachable = new LinkedHashMap<>();
    private final Map<String, String> problems = new HashMap<>();
    private final Map<Association, Terms> terms = new HashMap<>();
    private final Map<Member, String> defaults = new HashMap<>();
    private final Set<String> limited = new HashSet<>();
    private final Map<Association, Set<String>> partitions = new HashMap<>();
    private final boolean limitsWall;
    private final Optional<String> open;
    private final int highestPriority;

    public static AccountTree of(Collection<Account> accounts) {
        return new AccountTree(accounts, Map.of());
    }

    /**
     * Builds the tree.
     *
     * @param faults accounts that are known to be unusable, with the reason. Their members are still theirs, and so do
     *     not slip into the open account.
     */
    public AccountTree(Collection<Account> accounts, Map<String, String> faults) {
        all.put(Account.ROOT, new Account(Account.ROOT, Account.ROOT, Terms.DEFAULT, false, List.of()));
        accounts.forEach(account -> all.put(account.name(), account));
        problems.putAll(faults);
        findReachable();
        all.values().forEach(this::explainIfUnreachable);
        all.values().forEach(this::enrol);
        markLimited();
        limitsWall = Stream.concat(reachable.values().stream().map(Account::terms), terms.values().stream())
                .anyMatch(each -> each.limits().grpWall() != null);
        open = all.values().stream().filter(Account::open).map(Account::name).findFirst();
        highestPriority = Stream.concat(reachable.values().stream().map(Account::terms), terms.values().stream())
                .mapToInt(each -> each.priority() == null ? 0 : each.priority())
                .max()
                .orElse(0);
    }

    private void findReachable() {
        Map<String, List<Account>> children = new HashMap<>();
        List<Account> found = new ArrayList<>();
        for (Account account : all.values()) {
            if (account.name().equals(Account.ROOT)) {
                found.add(account);
            } else if (!problems.containsKey(account.name())) {
                children.computeIfAbsent(account.parent(), _ -> new ArrayList<>())
                        .add(account);
            }
        }
        for (int i = 0; i < found.size(); i++) {
            reachable.put(found.get(i).name(), found.get(i));
            found.addAll(children.getOrDefault(found.get(i).name(), List.of()));
        }
    }

    private void explainIfUnreachable(Account account) {
        if (reachable.containsKey(account.name()) || problems.containsKey(account.name())) {
            return;
        }
        Set<String> path = new LinkedHashSet<>();
        Account step = account;
        while (step != null && path.add(step.name())) {
            step = all.get(step.parent());
        }
        String problem = "its parent " + account.parent() + " cannot be used";
        if (!all.containsKey(account.parent())) {
            problem = "its parent " + account.parent() + " does not exist";
        } else if (step != null && step.name().equals(account.name()) && !path.contains(Account.ROOT)) {
            problem = "its parents form a cycle: " + String.join(" -> ", path) + " -> " + account.name();
        }
        problems.put(account.name(), problem);
    }

    private void enrol(Account account) {
        for (Membership membership : account.members()) {
            terms.putIfAbsent(membership.in(account), membership.terms());
            if (membership.partition() != null) {
                partitions
                        .computeIfAbsent(new Association(account.name(), membership.member()), _ -> new TreeSet<>())
                        .add(membership.partition());
            }
            if (membership.preferred() || !defaults.containsKey(membership.member())) {
                defaults.put(membership.member(), account.name());
            }
        }
    }

    private void markLimited() {
        for (Account account : reachable.values()) {
            if (!account.terms().limits().equals(Limits.NONE) || limited.contains(account.parent())) {
                limited.add(account.name());
            }
        }
        terms.forEach((association, own) -> {
            if (!own.limits().equals(Limits.NONE)) {
                limited.add(association.account());
            }
        });
    }

    /** Whether the account, one above it or one of its own members has any limit. */
    public boolean hasLimits(String name) {
        return limited.contains(name);
    }

    /** Whether any account or member has a GrpWall. */
    public boolean limitsWall() {
        return limitsWall;
    }

    /** The partitions for which the account has an entry of the member that is for that partition alone. */
    Set<String> partitionsOf(Association general) {
        return partitions.getOrDefault(general, Set.of());
    }

    /** Every usable account, each after its parent. */
    public Collection<Account> topDown() {
        return Collections.unmodifiableCollection(reachable.values());
    }

    /** The account, if it is usable. */
    public Optional<Account> find(String name) {
        return Optional.ofNullable(reachable.get(name));
    }

    /** Why an account that is defined cannot be used. */
    public Optional<String> problem(String name) {
        return Optional.ofNullable(problems.get(name));
    }

    /** The account, its parent, and so on up to the root; empty if it is not usable. */
    public List<Account> lineage(String name) {
        List<Account> lineage = new ArrayList<>();
        for (Account step = reachable.get(name); step != null; ) {
            lineage.add(step);
            step = step.name().equals(Account.ROOT) ? null : reachable.get(step.parent());
        }
        return lineage;
    }

    /** The member's own terms, which for a guest of an open account are the defaults. */
    public Terms termsOf(Association association) {
        return terms.getOrDefault(association, Terms.DEFAULT);
    }

    /** The member's own terms and then each account's up to the root: the order in which settings are inherited. */
    List<Terms> inheritance(Association association) {
        List<Terms> chain = new ArrayList<>(List.of(termsOf(association)));
        lineage(association.account()).forEach(account -> chain.add(account.terms()));
        return chain;
    }

    /** The nearest priority up the tree; 0 if there is none. */
    public int priorityOf(Association association) {
        for (Terms each : inheritance(association)) {
            if (each.priority() != null) {
                return each.priority();
            }
        }
        return 0;
    }

    /** The nearest list up the tree; if there is none, only the default QOS. */
    public List<String> allowedQosOf(Association association) {
        return inheritance(association).stream()
                .map(Terms::qos)
                .filter(list -> !list.isEmpty())
                .findFirst()
                .orElseGet(() -> List.of(preferredQosOf(association)));
    }

    /** The nearest default up the tree, else {@code normal}, else the first that is allowed. */
    public String defaultQosOf(Association association) {
        List<String> allowed = allowedQosOf(association);
        return Stream.of(preferredQosOf(association), Qos.NORMAL.name())
                .filter(allowed::contains)
                .findFirst()
                .orElse(allowed.getFirst());
    }

    private String preferredQosOf(Association association) {
        return inheritance(association).stream()
                .flatMap(each -> Stream.ofNullable(each.defaultQos()))
                .findFirst()
                .orElse(Qos.NORMAL.name());
    }

    public int highestPriority() {
        return highestPriority;
    }

    public boolean lists(Association association) {
        return terms.containsKey(association);
    }

    /** The account that the member prefers, else the first by name that lists them. */
    public Optional<String> defaultOf(Member member) {
        return Optional.ofNullable(defaults.get(member));
    }

    /** The first by name, if there are several. */
    public Optional<String> openAccount() {
        return open;
    }
}
