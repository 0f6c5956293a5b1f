package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.step.Variables;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Mutual TLS between the pods of one attempt. Each pod makes a key that never leaves it, and trusts just the
 * certificates whose fingerprints the operator has listed. So nothing that can be read from the API lets anyone in.
 */
final class PodTls {
    private static final byte[] ECDSA_WITH_SHA256 = HexFormat.of().parseHex("300a06082a8648ce3d040302");
    private static final byte[] NAME = HexFormat.of().parseHex("300e310c300a06035504030c036a6f62"); // CN=job
    private static final int SEQUENCE = 0x30;
    private static final int INTEGER = 0x02;
    private static final int BITS = 0x03;
    private static final int TIME = 0x18;

    private PodTls() {}

    /** Returns the new certificate's fingerprint. */
    static String createKey(PodPaths paths) throws IOException {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair pair = generator.generateKeyPair();
            byte[] certificate = selfSigned(pair);
            Files.write(paths.scratch("key"), pair.getPrivate().getEncoded());
            Files.write(paths.scratch("certificate"), certificate);
            return Variables.sha256(certificate);
        } catch (GeneralSecurityException failure) {
            throw new IOException("cannot make a key: " + failure.getMessage(), failure);
        }
    }

    static SSLContext context(PodPaths paths, Peers peers) throws IOException {
        try (InputStream stored = Files.newInputStream(paths.scratch("certificate"))) {
            Certificate certificate = CertificateFactory.getInstance("X.509").generateCertificate(stored);
            PrivateKey key = KeyFactory.getInstance("EC")
                    .generatePrivate(new PKCS8EncodedKeySpec(Files.readAllBytes(paths.scratch("key"))));
            // PKCS12 would spend half a second on protecting a key that stays in memory.
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("job", key, new char[0], new Certificate[] {certificate});
            KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
            own.init(store, new char[0]);
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(own.getKeyManagers(), new TrustManager[] {new OnlyPeers(peers)}, null);
            return context;
        } catch (GeneralSecurityException failure) {
            throw new IOException("cannot use this pod's key: " + failure.getMessage(), failure);
        }
    }

    /** The least that X.509 allows. The JDK has no public way to make one, and a library would be copied into every pod. */
    private static byte[] selfSigned(KeyPair pair) throws GeneralSecurityException {
        byte[] validity = der(
                SEQUENCE, der(TIME, "19700101000000Z".getBytes(UTF_8)), der(TIME, "99991231235959Z".getBytes(UTF_8)));
        byte[] claims = der(
                SEQUENCE,
                der(INTEGER, new byte[] {1}),
                ECDSA_WITH_SHA256,
                NAME,
                validity,
                NAME,
                pair.getPublic().getEncoded());
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(pair.getPrivate());
        signature.update(claims);
        return der(SEQUENCE, claims, ECDSA_WITH_SHA256, der(BITS, new byte[] {0}, signature.sign()));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Stream.of(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.write(tag);
        if (length > 0xff) {
            value.write(0x82);
            value.write(length >> 8);
        } else if (length > 0x7f) {
            value.write(0x81);
        }
        value.write(length);
        Stream.of(parts).forEach(value::writeBytes);
        return value.toByteArray();
    }

    private record OnlyPeers(Peers peers) implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String algorithm) throws CertificateException {
            String fingerprint = Variables.sha256(chain[0].getEncoded());
            if (peers.all().stream().noneMatch(peer -> peer.fingerprint().equals(fingerprint))) {
                throw new CertificateException("the other end is no pod of this job");
            }
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String algorithm) throws CertificateException {
            checkClientTrusted(chain, algorithm);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
