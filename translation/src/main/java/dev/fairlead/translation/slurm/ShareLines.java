package dev.fairlead.translation.slurm;

import static dev.fairlead.translation.slurm.SiteAccounts.ROOT;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.AccountSpec;
import dev.fairlead.api.AssociationSpec;
import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Reads the output of {@code sshare -P}. What no dump has is made, under the parents that the indentation shows. */
final class ShareLines {
    private final SiteAccounts site;
    private final SpentBudgets spent;
    private final Omissions omissions;
    private final boolean hasDump;
    private final List<String> lineage = new ArrayList<>();

    /** Each with all that is below it. */
    private final Map<AssociationSpec, Long> totals = new HashMap<>();

    ShareLines(SiteAccounts site, SpentBudgets spent, Omissions omissions) {
        this.site = site;
        this.spent = spent;
        this.omissions = omissions;
        this.hasDump = !site.accounts().isEmpty();
    }

    void read(SourceFile file) {
        Table.rows(file, SourceFile.SHARES, List.of("Account", "User", "RawUsage"), "sshare -a -P")
                .forEach(this::read);
        site.children().forEach((account, children) -> {
            account.users.forEach(user -> user.importedUsage = totalOf(user) == 0 ? null : Long.valueOf(totalOf(user)));
            long rest = totalOf(account)
                    - children.stream().mapToLong(this::totalOf).sum();
            // sshare rounds each figure, so a few seconds are no one's.
            account.importedUsage = rest > children.size() ? Long.valueOf(rest) : null;
        });
    }

    private long totalOf(AssociationSpec spec) {
        return totals.getOrDefault(spec, 0L);
    }

    private void read(Table.Row row) {
        String account = SiteAccounts.name(row.cell("Account"), row.place());
        if (!row.cell("RawUsage").matches("\\d{0,17}")) {
            throw InvalidRequestException.notA("a whole number", row.cell("RawUsage"), "86400")
                    .at(row.place() + ": RawUsage");
        }
        long usage = Long.parseLong("0" + row.cell("RawUsage"));
        Line terms = new Line(row.place());
        terms.put("Shares", row.cell("RawShares"));
        AssociationSpec spec;
        if (row.cell("User").isEmpty()) {
            spec = account(account, row, terms);
            totals.put(spec, usage);
        } else {
            spec = user(account, row, terms);
            totals.merge(spec, usage, Long::sum);
        }
        spent.hasRawUsage(spec);
        if (row.has("GrpTRESRaw")) {
            spent.addMinutes(spec, row.cell("GrpTRESRaw"), row.place() + ": GrpTRESRaw");
        }
    }

    private AccountSpec account(String name, Table.Row row, Line terms) {
        lineage.subList(Math.min(lineage.size(), row.indent("Account")), lineage.size())
                .clear();
        if (!site.accounts().containsKey(name)) {
            if (!name.equals(ROOT)) {
                noteAddition(row);
            }
            site.define(name, lineage.isEmpty() ? ROOT : lineage.getLast(), terms);
        }
        lineage.add(name);
        return Objects.requireNonNull(site.accounts().get(name));
    }

    private AccountSpec.Member user(String account, Table.Row row, Line terms) {
        String user = row.cell("User");
        String partition = row.cell("Partition").isEmpty() ? null : row.cell("Partition");
        Optional<AccountSpec.Member> known = site.entry(user, account, partition);
        if (!row.has("Partition")) {
            known = site.entries(user, account)
                    .min(Comparator.comparing(each -> requireNonNullElse(each.partition, "")));
            if (site.entries(user, account).count() > 1) {
                omissions.note(
                        row.place(),
                        "there is no column Partition, so all that a user has used in an account goes to one of their"
                                + " associations; use sshare -a -m -P");
            }
        }
        return known.orElseGet(() -> {
            noteAddition(row);
            return site.addUser(user, account, partition, terms);
        });
    }

    private void noteAddition(Table.Row row) {
        if (hasDump) {
            omissions.note(row.place(), "the dump lacks this association, so it is added with a share and no limits");
        }
    }
}
