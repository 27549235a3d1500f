import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * A service with some data that never changes, and a cache whose entries are replaced at random:
 * {@code java Turnover FIXED_MB CACHE_MB ALLOCATED_MB}. A quarter of what it allocates goes into the cache. It rests
 * after each megabyte, which leaves a concurrent collector time to work.
 */
public final class Turnover {
    private static final int MB = 1024 * 1024;
    private static final int ENTRY = 4096;
    private static volatile Object sink;

    /** Small objects, which take long to mark and to move. */
    private static Object[] tree(int bytes) {
        return bytes <= 48 ? new Object[0] : new Object[] {tree(bytes / 2 - 12), tree(bytes / 2 - 12)};
    }

    public static void main(String[] args) {
        Object[] fixed = new Object[Integer.parseInt(args[0])];
        for (int i = 0; i < fixed.length; i++) {
            fixed[i] = tree(MB);
            for (int j = 0; j < 4 * MB / ENTRY; j++) {
                sink = new byte[ENTRY];
            }
        }
        byte[][] cache = new byte[Math.max(Integer.parseInt(args[1]) * (MB / ENTRY), 1)][ENTRY];
        Random random = new Random(1);
        for (int megabytes = Integer.parseInt(args[2]); megabytes > 0; megabytes--) {
            for (int i = 0; i < MB / ENTRY; i++) {
                byte[] entry = new byte[ENTRY];
                sink = entry;
                if (i % 4 == 0) {
                    cache[random.nextInt(cache.length)] = entry;
                }
            }
            LockSupport.parkNanos(1_000_000);
        }
        sink = new Object[] {fixed, cache};
    }
}
