import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;

/**
 * Holds memory of several kinds, and prints "ready". It then takes more such words from its input, a line at a time,
 * until that ends.
 *
 * <p>usage: Resident [heap=MIB] [direct=MIB] [threads=N] [deflaters=N] [freed=N] [loaders=N] [mapped=MIB] [dropped=MIB]
 * [grow:KIND=N] [churn] [bean]
 *
 * <p>"dropped" allocates direct buffers and keeps none. "grow:" adds that much ten times a second. "churn" collects
 * without end. "bean" prints the bytes and the count of the direct buffers.
 */
public class Resident {
  static final List<Object> kept = new ArrayList<>();
  static volatile Object garbage;

  public static void main(String[] arguments) throws Exception {
    for (String argument : arguments) obey(argument);
    System.gc();
    System.out.println("ready");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      for (String word : line.split(" ")) obey(word);
      System.out.println("ready");
    }
  }

  interface Work {
    void run() throws Exception;
  }

  static void forever(Work work) {
    Thread thread = new Thread(() -> {
      try {
        while (true) work.run();
      } catch (Exception | OutOfMemoryError failure) {
        System.out.println(failure);
        Runtime.getRuntime().halt(3);
      }
    });
    thread.setDaemon(true);
    thread.start();
  }

  static void obey(String word) throws Exception {
    if (word.startsWith("grow:")) {
      forever(() -> {
        obey(word.substring("grow:".length()));
        Thread.sleep(100);
      });
    } else if (word.equals("churn")) {
      forever(() -> {
        for (int i = 0; i < 20000; i++) garbage = new byte[1000];
        System.gc();
      });
    } else if (word.equals("bean")) {
      for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
        if (pool.getName().equals("direct")) System.out.println(pool.getMemoryUsed() + " " + pool.getCount());
      }
    } else {
      String[] pair = word.split("=");
      hold(pair[0], Integer.parseInt(pair[1]));
    }
  }

  static synchronized void hold(String kind, int n) throws Exception {
    switch (kind) {
      case "heap":
        for (int i = 0; i < n * 1024; i++) kept.add(new byte[1008]);
        break;
      case "direct":
        for (int i = 0; i < n; i++) kept.add(ByteBuffer.allocateDirect(1 << 20));
        break;
      case "dropped":
        for (int i = 0; i < n; i++) garbage = ByteBuffer.allocateDirect(1 << 20);
        break;
      case "threads":
        parkThreads(n);
        break;
      case "deflaters":
        for (int i = 0; i < n; i++) kept.add(usedDeflater());
        break;
      case "freed":
        freeBetweenLiveBlocks(n);
        break;
      case "loaders":
        for (int i = 0; i < n; i++) kept.add(new Loader().copy());
        break;
      case "mapped":
        mapFile(n);
        break;
      default:
        throw new IllegalArgumentException(kind);
    }
  }

  /** Defines this program's class once more, which takes about 10 KiB of Metaspace. */
  static class Loader extends ClassLoader {
    static byte[] bytes;

    Class<?> copy() throws IOException {
      if (bytes == null) {
        try (InputStream file = Resident.class.getResourceAsStream("Resident.class")) {
          bytes = new byte[file.available()];
          new DataInputStream(file).readFully(bytes);
        }
      }
      return defineClass("Resident", bytes, 0, bytes.length);
    }
  }

  static void mapFile(int mebibytes) throws Exception {
    File file = File.createTempFile("resident", null, new File("."));
    try (RandomAccessFile opened = new RandomAccessFile(file, "rw")) {
      opened.setLength((long) mebibytes << 20);
      kept.add(opened.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, opened.length()).load());
    }
    file.delete();
  }

  static final byte[] noise = new byte[65536];
  static final byte[] packed = new byte[70000];

  static {
    new Random(1).nextBytes(noise);
  }

  /** Each holds about 260 KiB from malloc, which native memory tracking does not see. */
  static Deflater usedDeflater() {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    deflater.setInput(noise);
    deflater.deflate(packed);
    return deflater;
  }

  /** The small buffers keep malloc from giving the space between them back. */
  static void freeBetweenLiveBlocks(int n) {
    List<Deflater> deflaters = new ArrayList<>();
    for (int i = 0; i < n; i++) {
      deflaters.add(usedDeflater());
      kept.add(ByteBuffer.allocateDirect(2048));
    }
    deflaters.forEach(Deflater::end);
  }

  static void parkThreads(int n) throws InterruptedException {
    CountDownLatch parked = new CountDownLatch(n);
    for (int i = 0; i < n; i++) {
      Thread thread = new Thread(() -> descend(4000, parked), "parked-" + i);
      thread.setDaemon(true);
      thread.start();
    }
    parked.await();
  }

  static int descend(int depth, CountDownLatch parked) {
    if (depth > 0) return descend(depth - 1, parked) + 1;
    parked.countDown();
    while (true) LockSupport.park();
  }
}
