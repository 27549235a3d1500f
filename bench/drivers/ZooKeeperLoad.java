import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/**
 * Fills a ZooKeeper, and then reads from it while rewriting its larger nodes at a steady rate: {@code java ZooKeeperLoad
 * PORT SECONDS WRITES_PER_SECOND READS_PER_SECOND SMALL_NODES}. With no rate for reads, it reads as fast as the server
 * answers. It prints the reads a second, and the 99th percentile in milliseconds of a read that is due every two
 * milliseconds.
 */
public final class ZooKeeperLoad {
    private static final int LARGE_NODES = 2000;
    private static final byte[] LARGE = new byte[32 * 1024];
    private static final long TICK_NS = 2_000_000;

    private static void create(ZooKeeper client, String prefix, int count, byte[] data, int batch) throws Exception {
        Semaphore open = new Semaphore(4);
        for (int first = 0; first < count; first += batch) {
            List<Op> creations = new ArrayList<>();
            for (int i = first; i < first + batch; i++) {
                creations.add(Op.create(prefix + i, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT));
            }
            open.acquire();
            client.multi(creations, (code, path, context, results) -> open.release(), null);
        }
        open.acquire(4);
    }

    private static void keepReading(ZooKeeper client, AtomicLong reads) {
        client.getData("/large" + reads.get() % LARGE_NODES, false, (code, path, context, data, stat) -> {
            if (code == 0) {
                reads.incrementAndGet();
                keepReading(client, reads);
            }
        }, null);
    }

    public static void main(String[] args) throws Exception {
        ZooKeeper client = new ZooKeeper("127.0.0.1:" + args[0], 30_000, event -> {
            if (event.getState() == KeeperState.Disconnected) {
                System.exit(1);
            }
        });
        create(client, "/small", Integer.parseInt(args[4]), new byte[16], 1000);
        create(client, "/large", LARGE_NODES, LARGE, 2);

        AtomicLong reads = new AtomicLong();
        long readsEachTick = Long.parseLong(args[3]) * TICK_NS / 1_000_000_000L;
        for (int i = 0; i < 4 && readsEachTick == 0; i++) {
            keepReading(client, reads);
        }
        int seconds = Integer.parseInt(args[1]);
        long ticks = seconds * 1_000_000_000L / TICK_NS;
        long writes = Long.parseLong(args[2]) * seconds;
        List<Long> waits = Collections.synchronizedList(new ArrayList<>());
        Semaphore open = new Semaphore(20);
        long start = System.nanoTime();
        for (long tick = 0, written = 0; tick < ticks; tick++) {
            // A wait counts from when its read was due, so that a stop is not hidden by the reads that it put off.
            long due = start + tick * TICK_NS;
            LockSupport.parkNanos(due - System.nanoTime());
            client.exists("/small0", false, (code, path, context, stat) -> waits.add(System.nanoTime() - due), null);
            for (int i = 0; i < readsEachTick; i++) {
                client.getData("/large" + tick % LARGE_NODES, false,
                        (code, path, context, data, stat) -> reads.incrementAndGet(), null);
            }
            for (; written * ticks < writes * tick; written++) {
                // A write that is due while many are open is dropped, so that a slow server is not buried.
                if (open.tryAcquire()) {
                    client.setData("/large" + written * 7919 % LARGE_NODES, LARGE, -1,
                            (code, path, context, stat) -> open.release(), null);
                }
            }
        }
        long readInTime = reads.get();
        client.exists("/small0", false);
        List<Long> sorted = new ArrayList<>(waits);
        Collections.sort(sorted);
        System.out.println(readInTime / seconds + " " + sorted.get(sorted.size() * 99 / 100) / 1e6);
        System.exit(0);
    }
}
