import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs out of memory, or comes close, and always exits with 0. It prints "ran out" if it did.
 *
 * <pre>
 * caught     fills the heap, and catches the error
 * thread     fills it on a thread, which dies
 * huge       asks for one array that is larger than the heap
 * metaspace  defines classes until there is no room
 * soft       fills the heap many times over with a cache that the collector may clear
 * tight N    keeps N MB alive, and goes on allocating
 * </pre>
 */
public final class Exhaust {
    private static List<Object> kept = new ArrayList<>();
    private static volatile Object garbage;

    public static void main(String[] args) throws Exception {
        try {
            run(args);
        } catch (OutOfMemoryError error) {
            kept = null;
            System.out.println("ran out");
        }
        for (int i = 0; i < 50_000; i++) {
            garbage = new byte[4000];
        }
    }

    private static void run(String[] args) throws Exception {
        if (args[0].equals("caught")) {
            fill(Integer.MAX_VALUE);
        } else if (args[0].equals("thread")) {
            Thread thread = new Thread(() -> fill(Integer.MAX_VALUE));
            thread.setUncaughtExceptionHandler((dead, error) -> kept = null);
            thread.start();
            thread.join();
            System.out.println("ran out");
        } else if (args[0].equals("huge")) {
            garbage = new long[(int) (Runtime.getRuntime().maxMemory() / 4)];
        } else if (args[0].equals("metaspace")) {
            java.net.URL[] path = {Exhaust.class.getProtectionDomain().getCodeSource().getLocation()};
            while (true) {
                kept.add(new java.net.URLClassLoader(path, null).loadClass("Exhaust"));
            }
        } else if (args[0].equals("soft")) {
            for (int i = 0; i < 30_000; i++) {
                kept.add(new SoftReference<>(new byte[10_000]));
            }
        } else {
            fill(Integer.parseInt(args[1]) * 100);
            for (int i = 0; i < 20_000; i++) {
                kept.set(i * 7919 % kept.size(), new byte[10_000]);
            }
        }
    }

    private static void fill(int arrays) {
        for (int i = 0; i < arrays; i++) {
            kept.add(new byte[10_000]);
        }
    }
}
