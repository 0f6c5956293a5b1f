package dev.fairlead.operator.mail;

import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Hands one mail to the SMTP server. It reads the Secret each time, so a new password needs no restart. */
record SmtpSender(MailSettings settings) {
    private static final String TIMEOUT_MILLIS = "15000";

    /** The failure came before any of the mail was sent. */
    private static final class NotConnectedException extends IOException {
        NotConnectedException(MessagingException cause) {
            super("cannot connect to the mail server", cause);
        }
    }

    void send(String to, MailText text) throws MessagingException, IOException, GeneralSecurityException {
        Optional<Path> username = key("username");
        Optional<Path> password = key("password");
        Optional<Path> authority = key("ca.crt");
        if (username.isPresent() != password.isPresent()
                || (settings.secretDirectory().isPresent() && username.isEmpty() && authority.isEmpty())) {
            throw new IOException("the Secret of mail.secret must exist, and have username and password, or ca.crt");
        }
        if (username.isPresent() && settings.tls() == MailSettings.Tls.NONE) {
            throw new IOException("the password of mail.secret is not sent without TLS; change mail.tls");
        }
        Properties properties = properties();
        if (authority.isPresent() && settings.tls() != MailSettings.Tls.NONE) {
            properties.put("mail.smtp.ssl.socketFactory", trusting(authority.get()));
        }

        Session session = Session.getInstance(properties);
        MimeMessage message = new MimeMessage(session);
        message.setFrom(new InternetAddress(settings.from(), true));
        message.setRecipient(Message.RecipientType.TO, new InternetAddress(to, true));
        message.setSubject(text.subject(), "UTF-8");
        message.setHeader("Auto-Submitted", "auto-generated");
        message.setText(text.body(), "UTF-8");
        message.saveChanges();
        try (Transport transport = session.getTransport("smtp")) {
            try {
                transport.connect(firstLine(username), firstLine(password));
            } catch (AuthenticationFailedException wouldLockTheAccountIfRepeated) {
                throw wouldLockTheAccountIfRepeated;
            } catch (MessagingException failure) {
                throw new NotConnectedException(failure);
            }
            transport.sendMessage(message, message.getAllRecipients());
        }
    }

    /** Whether the server surely has not taken the mail, and may later. After a lost answer it may have. */
    static boolean isTemporary(Throwable failure) {
        return switch (failure) {
            case NotConnectedException _ -> true;
            case SMTPSendFailedException refused -> refused.getReturnCode() / 100 == 4;
            case SMTPAddressFailedException refused -> refused.getReturnCode() / 100 == 4;
            default -> failure.getCause() != null && isTemporary(failure.getCause());
        };
    }

    private Properties properties() {
        String starttls = Boolean.toString(settings.tls() == MailSettings.Tls.STARTTLS);
        Properties properties = new Properties();
        properties.setProperty("mail.smtp.host", settings.host().orElseThrow());
        properties.setProperty("mail.smtp.port", Integer.toString(settings.port()));
        properties.setProperty("mail.smtp.starttls.enable", starttls);
        properties.setProperty("mail.smtp.starttls.required", starttls);
        properties.setProperty("mail.smtp.ssl.enable", Boolean.toString(settings.tls() == MailSettings.Tls.IMPLICIT));
        properties.setProperty("mail.smtp.ssl.checkserveridentity", "true");
        properties.setProperty("mail.smtp.socketFactory.fallback", "false");
        properties.setProperty("mail.smtp.connectiontimeout", TIMEOUT_MILLIS);
        properties.setProperty("mail.smtp.timeout", TIMEOUT_MILLIS);
        // Its answer to QUIT changes nothing, and a failure there would pass for one of the mail.
        properties.setProperty("mail.smtp.quitwait", "false");
        // Without these, the greeting and the Message-ID would wait for a lookup of the pod's name.
        properties.setProperty("mail.from", settings.from());
        properties.setProperty("mail.smtp.localhost", settings.from().replaceFirst(".*@", ""));
        return properties;
    }

    private Optional<Path> key(String name) {
        return settings.secretDirectory().map(folder -> folder.resolve(name)).filter(Files::exists);
    }

    /** A Secret that was made from a file often ends in a line break. */
    private static @Nullable String firstLine(Optional<Path> file) throws IOException {
        if (file.isEmpty()) {
            return null;
        }
        return Files.readString(file.get())
                .replaceFirst("^\uFEFF", "")
                .lines()
                .findFirst()
                .orElse("");
    }

    private static SSLSocketFactory trusting(Path authorities) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream pem = Files.newInputStream(authorities)) {
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry(Integer.toString(trusted.size()), each);
            }
        } catch (GeneralSecurityException unreadable) {
            throw new IOException("ca.crt in the Secret of mail.secret must hold certificates as PEM", unreadable);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context.getSocketFactory();
    }
}
