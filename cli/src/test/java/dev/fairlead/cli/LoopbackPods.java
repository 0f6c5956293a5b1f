package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Stands in front of a {@link LoopbackCluster}, and answers the WebSockets to pods, which the JDK's server cannot. */
final class LoopbackPods implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final Pattern KEY = Pattern.compile("(?i)Sec-WebSocket-Key: (\\S+)");
    private static final int CLOSE_FRAME = 8;

    interface Container {
        void serve(Session session) throws IOException;
    }

    /** One exec, attach or port-forward, from the container's side. */
    record Session(String target, DataInputStream in, OutputStream out) {

        List<String> values(String parameter) {
            return Stream.of(target.split("[?&]", -1))
                    .filter(pair -> pair.startsWith(parameter + "="))
                    .map(pair -> URLDecoder.decode(pair.substring(parameter.length() + 1), UTF_8))
                    .toList();
        }

        /** The next message, with its channel first. */
        byte[] receive() throws IOException {
            int kind = in.readUnsignedByte() & 15;
            int length = in.readUnsignedByte() & 127;
            length = length == 126 ? in.readUnsignedShort() : length == 127 ? (int) in.readLong() : length;
            byte[] mask = in.readNBytes(4);
            byte[] message = in.readNBytes(length);
            if (kind == CLOSE_FRAME) {
                throw new EOFException();
            }
            for (int at = 0; at < length; at++) {
                message[at] ^= mask[at % 4];
            }
            return message;
        }

        /** Standard input, up to the message that closes it. */
        InputStream input() {
            return new InputStream() {
                private ByteBuffer rest = ByteBuffer.allocate(0);

                @Override
                public int read() throws IOException {
                    while (!rest.hasRemaining()) {
                        byte[] message = receive();
                        if (Arrays.equals(message, new byte[] {-1, 0})) {
                            return -1;
                        }
                        rest = ByteBuffer.wrap(message).position(message[0] == 0 ? 1 : message.length);
                    }
                    return Byte.toUnsignedInt(rest.get());
                }

                @Override
                public int read(byte[] bytes, int offset, int length) throws IOException {
                    int first = read();
                    if (first < 0) {
                        return -1;
                    }
                    bytes[offset] = (byte) first;
                    int more = Math.min(length - 1, rest.remaining());
                    rest.get(bytes, offset + 1, more);
                    return 1 + more;
                }
            };
        }

        void send(int channel, String text) throws IOException {
            send(channel, text.getBytes(UTF_8));
        }

        void send(int channel, byte[] bytes) throws IOException {
            var frame = new ByteArrayOutputStream();
            var data = new DataOutputStream(frame);
            data.write(new byte[] {(byte) 0x82, 127});
            data.writeLong(bytes.length + 1L);
            data.write(channel);
            data.write(bytes);
            frame.writeTo(out);
        }

        void exit(int code) throws IOException {
            send(
                    3,
                    code == 0
                            ? "{\"status\": \"Success\"}"
                            : "{\"details\": {\"causes\": [{\"reason\": \"ExitCode\", \"message\": \"" + code
                                    + "\"}]}}");
        }
    }

    /** Those that were let in. */
    final List<Session> sessions = new CopyOnWriteArrayList<>();

    volatile BooleanSupplier isAllowed = () -> true;
    volatile Container container = session -> session.exit(0);

    private final ServerSocket listener = new ServerSocket(0, 0, LOOPBACK);
    private final int clusterPort;

    LoopbackPods(int clusterPort) throws IOException {
        this.clusterPort = clusterPort;
        accept();
    }

    int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void accept() {
        Thread.ofPlatform().daemon().start(() -> {
            try (Socket client = listener.accept()) {
                accept();
                client.setTcpNoDelay(true);
                serve(client);
            } catch (IOException | GeneralSecurityException ended) {
                // The client or the test has gone, and the test judges by what the client saw.
            }
        });
    }

    private void serve(Socket client) throws IOException, GeneralSecurityException {
        DataInputStream in = new DataInputStream(client.getInputStream());
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        OutputStream out = client.getOutputStream();
        Matcher key = KEY.matcher(head);
        if (!key.find()) {
            passOn(head.toString(), in, out);
        } else if (!isAllowed.getAsBoolean()) {
            out.write("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
        } else {
            byte[] proof = MessageDigest.getInstance("SHA-1")
                    .digest((key.group(1) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(UTF_8));
            Session session = new Session(head.toString().split(" ", 3)[1], in, out);
            sessions.add(session);
            out.write(("HTTP/1.1 101 Any\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: "
                            + Base64.getEncoder().encodeToString(proof) + "\r\n\r\n")
                    .getBytes(UTF_8));
            container.serve(session);
            out.write(new byte[] {(byte) 0x88, 0});
            in.transferTo(OutputStream.nullOutputStream());
        }
    }

    /** That server closes the connection after one answer. */
    private void passOn(String head, InputStream in, OutputStream out) throws IOException {
        Matcher length = Pattern.compile("(?i)Content-Length: (\\d+)").matcher(head);
        try (Socket cluster = new Socket(LOOPBACK, clusterPort)) {
            cluster.setTcpNoDelay(true);
            cluster.getOutputStream().write(head.getBytes(UTF_8));
            cluster.getOutputStream().write(in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0));
            cluster.getInputStream().transferTo(out);
        }
    }
}
