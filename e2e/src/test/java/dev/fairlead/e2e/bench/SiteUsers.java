package dev.fairlead.e2e.bench;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Yaml;
import java.time.Duration;
import java.util.SplittableRandom;

/** The people of a busy site: 300 Accounts of three users each, all with usage, and the scripts that they write. */
final class SiteUsers {
    private static final int ACCOUNTS = 300;
    private static final int USERS = 3 * ACCOUNTS;
    private static final int SCRIPT_BYTES = 4096;

    /** Twice a user's part of what 8,000 busy cards leave behind under the default weights and half-life. */
    private static final long MOST_USAGE = 160_000_000;

    private SiteUsers() {}

    /** Neighbours are in different Accounts. */
    static String user(int number) {
        return "user" + number % USERS;
    }

    /** Returns once the Accounts are in force and the scheduler has their usage. */
    static void createAccounts() {
        String accounts = Api.FAIRLEAD + "/accounts";
        Load.inParallel(0, ACCOUNTS, number -> Api.create(accounts, account(number)));
        within(Duration.ofMinutes(3), () -> {
            Thread.sleep(1000);
            assertThat(Api.list(accounts + "?labelSelector=simulated").stream()
                            .filter(account -> account.at("/status/conditions")
                                    .findValuesAsText("reason")
                                    .contains("InForce"))
                            .count())
                    .as("Accounts in force")
                    .isEqualTo(ACCOUNTS);
            assertThat(Load.sum(Component.OPERATOR.fetch(8080, "/q/metrics"), "fairlead_account_usage\\{.*\"lab.*"))
                    .as("their usage")
                    .isPositive();
        });
    }

    private static ObjectNode account(int number) {
        SplittableRandom random = new SplittableRandom(number);
        ObjectNode account = Yaml.mapping(
                "apiVersion: fairlead.dev/v1alpha1, kind: Account, metadata: {name: lab%d, labels: {simulated: 'true'}}"
                        .formatted(number));
        ArrayNode users =
                account.putObject("spec").put("shares", random.nextInt(1, 100)).putArray("users");
        for (int member = number; member < USERS; member += ACCOUNTS) {
            users.addObject().put("name", user(member)).put("importedUsage", random.nextLong(1, MOST_USAGE));
        }
        return account;
    }

    /** Every line but the first is random, so that no store gains much from sharing or compressing them. */
    static String script(int number) {
        SplittableRandom random = new SplittableRandom(number);
        StringBuilder script = new StringBuilder("#!/bin/bash\n");
        while (script.length() < SCRIPT_BYTES) {
            script.append("echo \"")
                    .append(Long.toUnsignedString(random.nextLong(), 32))
                    .append(' ')
                    .append(Long.toUnsignedString(random.nextLong(), 32))
                    .append("\"\n");
        }
        // A comment fills up what the last whole line leaves.
        script.setLength(script.lastIndexOf("\n", SCRIPT_BYTES - 2) + 1);
        return script + "#".repeat(SCRIPT_BYTES - 1 - script.length()) + "\n";
    }
}
