package dev.fairlead.cli.kube;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.io.IOException;
import java.net.Authenticator;
import java.net.PasswordAuthentication;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.ConnectionPool;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.BufferedSink;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/**
 * Makes Fabric8's client behave like kubectl's. Of its HTTP clients this is the one on OkHttp, since the JDK's has no
 * SOCKS and no tls-server-name, and those on Vert.x and Jetty are several times the size.
 */
final class HttpClientFactory extends OkHttpClientFactory {
    private static final String PROXY_AUTHORIZATION = "Proxy-Authorization";
    private static final int CONNECT_SECONDS = 10;

    /** A server may have closed an older connection, and a write that is sent on that cannot be sent again. */
    private static final int IDLE_SECONDS = 3;

    private final ServerAddress address;
    private final Tls tls;
    private final List<Map.Entry<String, String>> headers;
    private final Duration readTimeout;

    /** @param readTimeout how long the server may be silent; zero is for ever */
    HttpClientFactory(ServerAddress address, Tls tls, List<Map.Entry<String, String>> headers, Duration readTimeout) {
        this.address = address;
        this.tls = tls;
        this.headers = headers;
        this.readTimeout = readTimeout;
    }

    HttpClient.Builder configured() {
        HttpClient.Builder builder = ((HttpClient.Factory) this).newBuilder();
        builder.connectTimeout(CONNECT_SECONDS, SECONDS).preferHttp11().proxyType(HttpClient.ProxyType.DIRECT);
        // Fabric8's retries would repeat a write whose outcome is unknown, and they do not wait for Retry-After.
        builder.tag(new RequestConfigBuilder().withRequestRetryBackoffLimit(0).build());
        address.proxy()
                .ifPresent(proxy -> builder.proxyAddress(ServerAddress.socketAddress(proxy))
                        .proxyType(isSocks(proxy) ? HttpClient.ProxyType.SOCKS5 : HttpClient.ProxyType.HTTP));
        return builder;
    }

    @Override
    protected void additionalConfig(OkHttpClient.Builder builder) {
        TlsSockets sockets = new TlsSockets(tls.sockets(), address.certifiedName());
        builder.sslSocketFactory(sockets, tls.trust())
                .hostnameVerifier((_, _) -> true) // the sockets have checked the name in the handshake
                .followRedirects(false)
                .readTimeout(readTimeout)
                .writeTimeout(readTimeout)
                .connectionPool(new ConnectionPool(4, IDLE_SECONDS, SECONDS))
                .addInterceptor(this::prepare)
                .addInterceptor(HttpClientFactory::interruptible);
        if (readTimeout.isZero()) {
            builder.socketFactory(new StreamSockets());
        }
        address.proxy().filter(proxy -> proxy.getScheme().equals("https")).ifPresent(_ -> {
            builder.socketFactory(sockets.forProxy());
        });
        address.proxy()
                .filter(HttpClientFactory::isSocks)
                .map(URI::getUserInfo)
                .ifPresent(HttpClientFactory::logInToSocks);
        // Fabric8's own would offer a wrong password for ever.
        proxyAuthorization()
                .ifPresent(login -> builder.proxyAuthenticator(
                        (_, challenge) -> challenge.request().header(PROXY_AUTHORIZATION) != null
                                ? null
                                : challenge
                                        .request()
                                        .newBuilder()
                                        .header(PROXY_AUTHORIZATION, login)
                                        .build()));
    }

    private Response prepare(Interceptor.Chain chain) throws IOException {
        Request request = chain.request();
        Headers.Builder all = request.headers().newBuilder().set("User-Agent", "fairlead");
        headers.forEach(header -> all.addUnsafeNonAscii(header.getKey(), header.getValue()));
        if (!request.isHttps()) {
            proxyAuthorization().ifPresent(login -> all.set(PROXY_AUTHORIZATION, login));
        }
        RequestBody body = request.body();
        return chain.proceed(request.newBuilder()
                .headers(all.build())
                .method(request.method(), body == null ? null : new SentOnce(body))
                .build());
    }

    private static Response interruptible(Interceptor.Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        ResponseBody body = response.body();
        if (body == null || !response.isSuccessful()) {
            return response;
        }
        var source = Okio.buffer(new InterruptibleBody(body.source(), chain.call()::cancel));
        return response.newBuilder()
                .body(ResponseBody.create(source, body.contentType(), body.contentLength()))
                .build();
    }

    private Optional<String> proxyAuthorization() {
        return address.proxy()
                .filter(proxy -> !isSocks(proxy))
                .map(URI::getUserInfo)
                .map(login -> HttpClientUtils.basicCredentials(login.contains(":") ? login : login + ":"));
    }

    private static boolean isSocks(URI proxy) {
        return proxy.getScheme().startsWith("socks");
    }

    /** The JDK's SOCKS client asks nobody but the process's own authenticator. */
    private static void logInToSocks(String userAndPassword) {
        String[] parts = userAndPassword.split(":", 2);
        Authenticator.setDefault(new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return "SOCKS5".equals(getRequestingProtocol())
                        ? new PasswordAuthentication(parts[0], (parts.length > 1 ? parts[1] : "").toCharArray())
                        : null;
            }
        });
    }

    /** When a connection breaks, OkHttp sends the request again on another, unless its body says this. */
    private static final class SentOnce extends RequestBody {
        private final RequestBody body;

        SentOnce(RequestBody body) {
            this.body = body;
        }

        @Override
        public boolean isOneShot() {
            return true;
        }

        @Override
        public @Nullable MediaType contentType() {
            return body.contentType();
        }

        @Override
        public long contentLength() throws IOException {
            return body.contentLength();
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            body.writeTo(sink);
        }
    }
}
