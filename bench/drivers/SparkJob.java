import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.Tuple2;

/** Counts the words of some lines several times over, and holds the vocabulary in a broadcast variable. */
public final class SparkJob {
    private static final int WORDS = 1_000_000;
    private static final int ROUNDS = 2;

    public static void main(String[] args) {
        try (JavaSparkContext spark = new JavaSparkContext()) {
            List<String> vocabulary = new ArrayList<>();
            for (int i = 0; i < WORDS; i++) {
                vocabulary.add("word" + i);
            }
            Broadcast<List<String>> words = spark.broadcast(vocabulary);
            JavaRDD<String> lines = spark.parallelize(Arrays.asList(1, 2), 2)
                    .flatMap(part -> words.value().stream().map(word -> "the " + word + " of " + part).iterator());
            for (int round = 0; round < ROUNDS; round++) {
                System.out.println(lines.flatMap(line -> Arrays.asList(line.split(" ")).iterator())
                        .mapToPair(word -> new Tuple2<>(word.substring(0, Math.min(word.length(), 8)), 1))
                        .reduceByKey(Integer::sum).count());
            }
        }
    }
}
