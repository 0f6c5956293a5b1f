package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.operator.mail.MailSettings;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
    @Test
    void mailIsOffUnlessTheChartNamesAServer() {
        assertThat(read(Map.of()).mail().host()).isEmpty();
    }

    @Test
    void theChartsVariablesForMailAreRead() {
        MailSettings mail = read(Map.of(
                        "FAIRLEAD_MAIL_HOST", "smtp.example.org",
                        "FAIRLEAD_MAIL_TLS", "implicit",
                        "FAIRLEAD_MAIL_OWNER_ONLY", "true",
                        "FAIRLEAD_MAIL_ALLOWED_DOMAINS", "a.example,b.example",
                        "FAIRLEAD_MAIL_SECRET_DIRECTORY", "/etc/fairlead/mail"))
                .mail();

        assertThat(mail.host()).contains("smtp.example.org");
        assertThat(mail.tls()).isEqualTo(MailSettings.Tls.IMPLICIT);
        assertThat(mail.ownerOnly()).isTrue();
        assertThat(mail.allowedDomains()).contains(List.of("a.example", "b.example"));
        assertThat(mail.secretDirectory()).contains(Path.of("/etc/fairlead/mail"));
    }

    private static Settings read(Map<String, String> given) {
        Map<String, String> variables = new HashMap<>(given);
        variables.putAll(Map.of("FAIRLEAD_NAMESPACE", "fairlead", "FAIRLEAD_AGENT_IMAGE", "agent"));
        return new SmallRyeConfigBuilder()
                .withSources(new EnvConfigSource(variables, 300))
                .addDiscoveredConverters()
                .withMapping(Settings.class)
                .build()
                .getConfigMapping(Settings.class);
    }
}
