package dev.fairlead.operator.mail;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.server.SMTPServer;

/** SubEthaSMTP on loopback, which keeps what it is sent. */
public final class MailServer implements AutoCloseable {
    public record Received(String to, String subject, MimeMessage message) {}

    public final List<Received> received = new CopyOnWriteArrayList<>();

    /** The code with which it refuses each message, or 0. */
    public final AtomicInteger refusal = new AtomicInteger();

    private final SMTPServer server;

    public MailServer() {
        this(builder -> builder);
    }

    MailServer(UnaryOperator<SMTPServer.Builder> setUp) {
        server = setUp.apply(SMTPServer.port(0)
                        .bindAddress(InetAddress.getLoopbackAddress())
                        .hostName("localhost")
                        .insertReceivedHeaders(false)
                        .messageHandler((_, _, to, data) -> take(to, data)))
                .build();
        server.start();
    }

    private void take(String to, byte[] data) throws RejectException {
        if (refusal.get() != 0) {
            throw new RejectException(refusal.get(), "not today");
        }
        try {
            MimeMessage message = new MimeMessage(null, new ByteArrayInputStream(data));
            received.add(new Received(to, message.getSubject(), message));
        } catch (MessagingException unreadable) {
            throw new RejectException(554, unreadable.toString());
        }
    }

    int port() {
        return server.getPortAllocated();
    }

    public MailSettings settings() {
        return TestMailSettings.of("localhost", port(), MailSettings.Tls.NONE, null, false);
    }

    /** Without their first word, and without times. */
    public List<String> subjects() {
        return received.stream()
                .map(mail -> mail.subject().replaceAll("^Fairlead |, (Run|Queued) time [\\d:]+", ""))
                .toList();
    }

    @Override
    public void close() {
        server.stop();
    }
}
