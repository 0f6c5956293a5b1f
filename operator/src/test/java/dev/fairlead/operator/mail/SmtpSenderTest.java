package dev.fairlead.operator.mail;

import static dev.fairlead.operator.mail.MailSettings.Tls.IMPLICIT;
import static dev.fairlead.operator.mail.MailSettings.Tls.NONE;
import static dev.fairlead.operator.mail.MailSettings.Tls.STARTTLS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;

class SmtpSenderTest {
    private static final String PASSWORD = "p${a}ss word";

    private static SSLContext tls;
    private static String certificate;

    @TempDir
    Path secret;

    @BeforeAll
    static void makeCertificateForLocalhost(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        String keytool = Path.of(System.getProperty("java.home"), "bin/keytool").toString();
        String options = "-genkeypair -keyalg EC -alias server -dname CN=localhost -ext san=dns:localhost"
                + " -storepass secret -keystore keys.p12";
        Process made = new ProcessBuilder("sh", "-c", "\"$0\" " + options, keytool)
                .directory(folder.toFile())
                .start();
        assertThat(made.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, "secret".toCharArray());
        tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        certificate = "-----BEGIN CERTIFICATE-----\r\n"
                + Base64.getMimeEncoder()
                        .encodeToString(store.getCertificate("server").getEncoded())
                + "\r\n-----END CERTIFICATE-----\r\n";
    }

    @Test
    void itLogsInAfterStartTlsWithWhatTheSecretHoldsAtThatMoment() throws Exception {
        try (MailServer server = demandingLogin()) {
            writeSecret("old");
            assertThatThrownBy(() -> send("localhost", server, STARTTLS))
                    .hasMessageContaining("535")
                    .matches(failure -> !SmtpSender.isTemporary(failure));

            writeSecret("\uFEFF" + PASSWORD + "\r\n");
            send("localhost", server, STARTTLS);

            assertThat(server.subjects()).containsExactly("größe");
        }
    }

    @Test
    void itSpeaksTlsFromTheFirstByteIfToldTo() throws Exception {
        Files.writeString(secret.resolve("ca.crt"), certificate);
        try (MailServer server = new MailServer(builder -> builder.serverSocketFactory(tls))) {
            send("localhost", server, IMPLICIT);

            assertThat(server.subjects()).containsExactly("größe");
        }
    }

    @Test
    void nothingGoesToAServerThatCannotProveWhoItIs() throws Exception {
        writeSecret(PASSWORD);
        try (MailServer server = demandingLogin();
                MailServer plain = new MailServer()) {
            assertThatThrownBy(() -> send("127.0.0.1", server, STARTTLS)).hasStackTraceContaining("127.0.0.1 found");
            assertThatThrownBy(() -> send("localhost", plain, STARTTLS))
                    .hasStackTraceContaining("STARTTLS is required");
            assertThatThrownBy(() -> send("localhost", plain, NONE)).hasMessageContaining("not sent without TLS");
            Files.delete(secret.resolve("ca.crt"));
            assertThatThrownBy(() -> send("localhost", server, STARTTLS)).hasStackTraceContaining("PKIX");

            assertThat(server.received).isEmpty();
            assertThat(plain.received).isEmpty();
        }
    }

    @Test
    void aSecretThatIsMissingOrWrongIsNamed() throws Exception {
        try (MailServer server = demandingLogin()) {
            assertThatThrownBy(() -> send("localhost", server, STARTTLS))
                    .hasMessageContaining("mail.secret must exist");
            Files.writeString(secret.resolve("ca.crt"), "no certificate");
            assertThatThrownBy(() -> send("localhost", server, STARTTLS)).hasMessageContaining("ca.crt in the Secret");
        }
    }

    @Test
    void aServerThatHangsUpBeforeItsGreetingIsWorthAnotherTry() throws Exception {
        try (ServerSocket rude = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread.startVirtualThread(
                    () -> assertThatCode(() -> rude.accept().close()).doesNotThrowAnyException());
            var sender = new SmtpSender(TestMailSettings.of("localhost", rude.getLocalPort(), NONE, null, false));

            assertThatThrownBy(() -> sender.send("alice@example.org", new MailText("", "")))
                    .matches(SmtpSender::isTemporary);
        }
    }

    private static MailServer demandingLogin() {
        return new MailServer(builder -> builder.enableTLS()
                .requireTLS()
                .startTlsSocketFactory(tls)
                .requireAuth()
                .authenticationHandlerFactory(new EasyAuthenticationHandlerFactory((user, password, _) -> {
                    if (!user.equals("fairlead") || !password.equals(PASSWORD)) {
                        throw new LoginFailedException();
                    }
                })));
    }

    private void writeSecret(String password) throws IOException {
        Files.writeString(secret.resolve("username"), "fairlead\n");
        Files.writeString(secret.resolve("password"), password);
        Files.writeString(secret.resolve("ca.crt"), certificate);
    }

    private void send(String host, MailServer server, MailSettings.Tls mode) throws Exception {
        new SmtpSender(TestMailSettings.of(host, server.port(), mode, secret, false))
                .send("alice@example.org", new MailText("größe", "text"));
    }
}
