package dev.fairlead.operator.mail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.translation.Person;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecipientsTest {
    private static final Person ALICE =
            new Person("alice", List.of("admin", "alice@elsewhere.example", "a.liddell@partner.example"), null);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                                   | false | a.liddell@partner.example             |
            bob,BOB@Example.Org,c@partner.example  | false | bob@example.org c@partner.example     |
            bob,eve@example.org.evil.example       | false | bob@example.org                       | only to example.org, partner.example
            eve@sub.example.org                    | false |                                       | only to example.org
            eve%evil.example@example.org           | false |                                       | not a whole address
            alice,a.liddell@partner.example,admin  | true  | alice@example.org a.liddell@partner.example | admin: this cluster mails only to a job's owner
            """)
    void mailGoesOnlyWhereTheAdministratorAllows(String mailUser, boolean ownerOnly, String addresses, String refusal) {
        Recipients recipients = of(mailUser, ALICE, ownerOnly);

        assertThat(String.join(" ", recipients.addresses())).isEqualTo(addresses == null ? "" : addresses);
        if (refusal == null) {
            assertThat(recipients.refusals()).isEmpty();
        } else {
            assertThat(recipients.refusals()).singleElement().asString().contains(refusal);
        }
    }

    @Test
    void aJobOfANamespaceMustNameSomeone() {
        assertThat(of(null, null, false).refusals()).singleElement().asString().contains("give --mail-user");
    }

    private static Recipients of(String mailUser, Person owner, boolean ownerOnly) {
        BatchJobSpec spec = new BatchJobSpec();
        spec.mailUser = mailUser;
        return Recipients.of(spec, owner, TestMailSettings.of("localhost", 0, MailSettings.Tls.NONE, null, ownerOnly));
    }
}
