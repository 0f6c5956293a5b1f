package dev.fairlead.cli.shell;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;

/**
 * This process's answers to signals, until they are closed. By reflection, since the compiler's warning about
 * sun.misc.Signal cannot be turned off.
 */
public final class SignalHandlers implements AutoCloseable {
    private static final String HANDLER = "sun.misc.SignalHandler";

    private final Map<String, Object> earlier = new HashMap<>();

    /** Takes a name without SIG. A child process starts with the signal's default all the same. */
    public void on(String name, Runnable handler) {
        InvocationHandler call = (_, _, _) -> {
            handler.run();
            return handler;
        };
        try {
            Object proxy =
                    Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Class.forName(HANDLER)}, call);
            earlier.putIfAbsent(name, install(name, proxy));
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("cannot catch SIG" + name, failure);
        }
    }

    /** For the rest of the process's life. */
    public static void ignore(String name) {
        try {
            install(name, Class.forName(HANDLER).getField("SIG_IGN").get(null));
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("cannot ignore SIG" + name, failure);
        }
    }

    @Override
    public void close() {
        try {
            for (Map.Entry<String, Object> handler : earlier.entrySet()) {
                install(handler.getKey(), handler.getValue());
            }
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("cannot put back a signal's handler", failure);
        }
    }

    /** Returns the handler that it replaces. */
    private static Object install(String name, Object handler) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        return signal.getMethod("handle", signal, Class.forName(HANDLER))
                .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    }
}
