package dev.fairlead.operator.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.h2.jdbcx.JdbcDataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** The connections to H2 or PostgreSQL. It connects and migrates at first use, and fails with an {@link ArchiveException}. */
final class Database implements AutoCloseable {
    private static final int SOCKET_TIMEOUT_SECONDS = 30;

    private final DataSource source;
    private boolean migrated;
    private @Nullable Connection writer;

    interface Work {
        void with(Connection connection) throws SQLException, IOException;
    }

    interface RowReader {
        void read(ResultSet row) throws SQLException, IOException;
    }

    private Database(DataSource source) {
        this.source = source;
    }

    static Database embedded(Path directory) {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:file:" + directory.toAbsolutePath().resolve("history")
                + ";WRITE_DELAY=0;TRACE_LEVEL_FILE=0;DB_CLOSE_ON_EXIT=FALSE");
        return new Database(source);
    }

    static Database postgreSql(String url) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setConnectTimeout(5);
        source.setSocketTimeout(SOCKET_TIMEOUT_SECONDS);
        Matcher usual = Pattern.compile("postgres(?:ql)?://(?:([^:@/]*)(?::([^@/]*))?@)?(.*)")
                .matcher(url.strip());
        try {
            source.setUrl(usual.matches() ? "jdbc:postgresql://" + usual.group(3) : url.strip());
            if (usual.matches() && usual.group(1) != null) {
                source.setUser(decoded(usual.group(1)));
                source.setPassword(decoded(requireNonNullElse(usual.group(2), "")));
            }
        } catch (IllegalArgumentException quotesThePassword) {
            throw new IllegalArgumentException(
                    "history.postgresql: the URL must be postgresql://USER:PASSWORD@HOST:PORT/DATABASE", null);
        }
        return new Database(source);
    }

    void query(String sql, List<Object> values, RowReader reader) {
        try (Connection connection = connect();
                PreparedStatement select = connection.prepareStatement(sql)) {
            bind(select, values.toArray());
            select.setFetchSize(250);
            try (ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    reader.read(rows);
                }
            }
        } catch (SQLException | IOException failure) {
            throw failed(failure);
        }
    }

    /** Commits all of the work or none. One thread calls this. */
    void write(Work work) {
        try {
            Connection connection = writer == null ? connect() : writer;
            writer = connection;
            work.with(connection);
            connection.commit();
        } catch (SQLException | IOException failure) {
            close();
            throw failed(failure);
        }
    }

    @Override
    @SuppressWarnings("EmptyCatch") // It is closed, or was broken already.
    public void close() {
        try (Connection _ = writer) {
            writer = null;
        } catch (SQLException _) {
        }
    }

    static void batch(PreparedStatement statement, @Nullable Object... values) throws SQLException {
        bind(statement, values);
        statement.addBatch();
    }

    private synchronized Connection connect() throws SQLException {
        Connection connection = source.getConnection();
        try {
            if (!migrated) {
                Flyway.configure(Database.class.getClassLoader())
                        .dataSource(source)
                        .locations("classpath:dev/fairlead/operator/history")
                        .failOnMissingLocations(true)
                        .load()
                        .migrate();
                migrated = true;
            }
            connection.setAutoCommit(false);
            return connection;
        } catch (FlywayException failure) {
            connection.close();
            throw failed(failure);
        }
    }

    /** PostgreSQL's text cannot hold a NUL, and one job's name must not stop the record of all. */
    private static void bind(PreparedStatement statement, @Nullable Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i] instanceof String text ? text.replace('\0', '?') : values[i]);
        }
    }

    private static String decoded(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    private static ArchiveException failed(Exception failure) {
        return new ArchiveException(
                String.valueOf(failure.getMessage()).strip().lines().findFirst().orElse(""), failure);
    }
}
