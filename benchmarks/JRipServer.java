import java.io.*;
import weka.classifiers.rules.JRip;
import weka.classifiers.rules.Rule;
import weka.core.Instances;

/**
 * Fits Weka's JRip in one long-lived process, so that it is timed warm and without loading.
 * For each input line "train.arff TAB test.arff" it prints "seconds conditions", and then the
 * class probabilities of all test rows on one line.
 */
public class JRipServer {
    static Instances read(String path) throws IOException {
        try (Reader reader = new BufferedReader(new FileReader(path))) {
            Instances data = new Instances(reader);
            data.setClassIndex(data.numAttributes() - 1);
            return data;
        }
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] paths = line.split("\t");
            Instances train = read(paths[0]), test = read(paths[1]);
            JRip model = new JRip();
            long start = System.nanoTime();
            model.buildClassifier(train);
            double seconds = (System.nanoTime() - start) / 1e9;
            double conditions = 0;
            for (int i = 0; i < model.getRuleset().size(); i++) {
                conditions += ((Rule) model.getRuleset().elementAt(i)).size();
            }
            StringBuilder probabilities = new StringBuilder();
            for (int row = 0; row < test.numInstances(); row++) {
                for (double p : model.distributionForInstance(test.instance(row))) {
                    probabilities.append(p).append(' ');
                }
            }
            System.out.println(seconds + " " + conditions + "\n" + probabilities);
        }
    }
}
