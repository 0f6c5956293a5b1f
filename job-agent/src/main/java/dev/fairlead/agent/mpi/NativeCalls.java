package dev.fairlead.agent.mpi;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.stream.Stream;

/** Calls between Java and C, for functions whose arguments are all int, long or pointers. None of them is frequent. */
@SuppressWarnings("restricted")
final class NativeCalls {
    private static final Linker LINKER = Linker.nativeLinker();

    private NativeCalls() {}

    static MemorySegment ofLibc(String name) {
        return LINKER.defaultLookup().findOrThrow(name);
    }

    static int forInt(MemorySegment function, Object... arguments) {
        return (int) call(function, FunctionDescriptor.of(ValueLayout.JAVA_INT, layouts(arguments)), arguments);
    }

    static MemorySegment forPointer(MemorySegment function, Object... arguments) {
        return (MemorySegment)
                call(function, FunctionDescriptor.of(ValueLayout.ADDRESS, layouts(arguments)), arguments);
    }

    /** Passes over a null pointer, which is how C says that no callback is wanted. */
    static void callBack(MemorySegment function, Object... arguments) {
        if (function.address() != 0) {
            var _ = call(function, FunctionDescriptor.ofVoid(layouts(arguments)), arguments);
        }
    }

    /** A C function that calls the target's only method of this name. */
    static MemorySegment pointerTo(Object target, String name) {
        Method method = Stream.of(target.getClass().getDeclaredMethods())
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElseThrow();
        MemoryLayout[] parameters =
                Stream.of(method.getParameterTypes()).map(NativeCalls::layout).toArray(MemoryLayout[]::new);
        try {
            return LINKER.upcallStub(
                    MethodHandles.lookup().unreflect(method).bindTo(target),
                    method.getReturnType() == void.class
                            ? FunctionDescriptor.ofVoid(parameters)
                            : FunctionDescriptor.of(layout(method.getReturnType()), parameters),
                    Arena.global());
        } catch (IllegalAccessException failure) {
            throw new LinkageError("cannot offer " + name + " to C", failure);
        }
    }

    static String string(MemorySegment pointer) {
        return pointer.address() == 0 ? "" : pointer.reinterpret(Long.MAX_VALUE).getString(0);
    }

    private static Object call(MemorySegment function, FunctionDescriptor descriptor, Object... arguments) {
        try {
            return LINKER.downcallHandle(function, descriptor).invokeWithArguments(arguments);
        } catch (Throwable impossible) {
            throw new LinkageError("cannot call a C function", impossible);
        }
    }

    private static MemoryLayout[] layouts(Object... arguments) {
        return Stream.of(arguments).map(argument -> layout(argument.getClass())).toArray(MemoryLayout[]::new);
    }

    private static MemoryLayout layout(Class<?> type) {
        if (type == int.class || type == Integer.class) {
            return ValueLayout.JAVA_INT;
        }
        return type == long.class || type == Long.class ? ValueLayout.JAVA_LONG : ValueLayout.ADDRESS;
    }
}
