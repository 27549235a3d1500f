import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs out of memory, or comes close, and exits with 0. It prints "ran out" if it did.
 *
 * <pre>
 * caught     fills the heap, and catches the error
 * thread     fills it on a thread, which dies
 * huge       asks for one array that is larger than the heap
 * metaspace  defines classes until there is no room
 * soft       fills the heap many times over with a cache that the collector may clear
 * stuck      fills the heap, prints "ready", and then fails to allocate again and again
 * fatal      asks for too much while it holds most of the heap and a small cache, and then exits with 52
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
        } else if (args[0].equals("stuck")) {
            stayFull();
        } else if (args[0].equals("fatal")) {
            fill(3000);
            SoftReference<byte[]> cache = new SoftReference<>(new byte[4_000_000]);
            kept.add(cache);
            // So that polling finds the last resort in a reading of its own, it rests before and after.
            LockSupport.parkNanos(100_000_000);
            try {
                garbage = new byte[(int) (Runtime.getRuntime().maxMemory() * 3 / 4)];
            } catch (OutOfMemoryError error) {
                LockSupport.parkNanos(100_000_000);
                System.exit(52);
            }
        } else {
            fill(Integer.parseInt(args[1]) * 100);
            for (int i = 0; i < 20_000; i++) {
                kept.set(i * 7919 % kept.size(), new byte[10_000]);
            }
        }
    }

    private static void stayFull() throws InterruptedException {
        byte[] ready = "ready\n".getBytes();
        kept = new ArrayList<>(100_000);
        // Whatever has to be loaded or linked, is so while there is room.
        System.out.write(ready, 0, 0);
        Thread.sleep(1);
        for (int failures = 0; ; ) {
            try {
                fill(Integer.MAX_VALUE);
            } catch (OutOfMemoryError error) {
                if (++failures == 3) {
                    System.out.write(ready, 0, ready.length);
                }
                Thread.sleep(100);
            }
        }
    }

    private static void fill(int arrays) {
        for (int i = 0; i < arrays; i++) {
            kept.add(new byte[10_000]);
        }
    }
}
