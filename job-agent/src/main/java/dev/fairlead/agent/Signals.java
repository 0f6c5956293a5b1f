package dev.fairlead.agent;

import dev.fairlead.step.PosixSignal;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends and catches signals, for most of which the JDK has no supported way. */
final class Signals {
    private Signals() {}

    static List<ProcessHandle> withDescendants(ProcessHandle process) {
        return Stream.concat(Stream.of(process), process.descendants()).toList();
    }

    /** Empty once it has ended, since its pid may be another's by then. */
    static List<ProcessHandle> treeIfAlive(Process process) {
        return process.isAlive() ? withDescendants(process.toHandle()) : List.of();
    }

    /** An orphan that has ended counts as alive until process 1 collects it, but has no program any more. */
    static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    /** TERM and KILL go through the JDK, so that the end of a job does not load {@link Libc}. */
    static void send(PosixSignal signal, List<ProcessHandle> processes) {
        for (ProcessHandle process : processes) {
            if (signal.number() == PosixSignal.TERM.number()) {
                process.destroy();
            } else if (signal.number() == PosixSignal.KILL.number()) {
                process.destroyForcibly();
            } else if (process.isAlive()) {
                Libc.result("kill", process.pid(), signal.number());
            }
        }
    }

    static void handle(String name, Runnable handler) {
        InvocationHandler call = (_, _, _) -> {
            handler.run();
            return handler;
        };
        install(name, call);
    }

    static void ignore(String name) {
        install(name, null);
    }

    /** By reflection, since the compiler's warning about sun.misc.Signal cannot be turned off. */
    private static void install(String name, @Nullable InvocationHandler call) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = call == null
                    ? handlerType.getField("SIG_IGN").get(null)
                    : Proxy.newProxyInstance(Signals.class.getClassLoader(), new Class<?>[] {handlerType}, call);
            signal.getMethod("handle", signal, handlerType)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("cannot catch SIG" + name, failure);
        }
    }
}
