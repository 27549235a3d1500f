import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** Indexes the files of an archive in memory, and looks for misspelt words in them: {@code java LuceneJob ZIP}. */
public final class LuceneJob {
    private static final int FILES = 1000;
    private static final int QUERIES = 1500;

    public static void main(String[] args) throws Exception {
        Directory index = new ByteBuffersDirectory();
        try (ZipFile zip = new ZipFile(args[0]);
                IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(new StandardAnalyzer()))) {
            for (ZipEntry entry : Collections.list(zip.entries()).subList(0, FILES)) {
                Document document = new Document();
                document.add(new TextField("text",
                        new InputStreamReader(zip.getInputStream(entry), StandardCharsets.UTF_8)));
                writer.addDocument(document);
            }
        }
        IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
        long hits = 0;
        for (int i = 0; i < QUERIES; i++) {
            String word = "excepti" + (char) ('a' + i % 26) + (char) ('a' + i / 26 % 26);
            hits += searcher.search(new FuzzyQuery(new Term("text", word)), 10).scoreDocs.length;
        }
        System.out.println(hits);
    }
}
