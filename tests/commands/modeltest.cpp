#include "support/shell.h"
#include "support/suite.h"

#include "bench/imagesets.h"
#include "dataset/scanner.h"
#include "methods/methodregistry.h"
#include "platform/locations.h"

#include <QColorSpace>
#include <QImage>
#include <QJsonArray>

#include <random>

namespace kindred::test {

/// Exported models, in Kindred and outside it.
class ModelTest : public QObject {
    Q_OBJECT

    using Outcome = Shell::Outcome;
    using Scores = QMap<QString, double>;

    struct Gap {
        double mean = 0;
        double largest = 0;
    };

    /// Infinite unless both have the same images.
    static Gap gapBetween(const Scores& a, const Scores& b)
    {
        Gap gap;
        for (const auto& [path, score] : a.asKeyValueRange()) {
            const double difference = std::abs(score - b.value(path, INFINITY));
            gap = {gap.mean + difference / a.size(), std::max(gap.largest, difference)};
        }
        return a.isEmpty() || a.size() != b.size() ? Gap{INFINITY, INFINITY} : gap;
    }

    /// Each model's graph against the CSV file of the same name.
    void compareGraphs(const QString& folder, const QStringList& models) const
    {
        const Outcome onnx = m_shell.readWith("run_onnx.py", QStringList{folder} + models);
        QVERIFY2(onnx.status == 0, qPrintable(onnx.err));
        for (const QString& model : models) {
            const QJsonObject json = onnx.json[model].toObject();
            Scores scores;
            for (const QString& path : json.keys()) {
                scores[path] = json[path].toDouble();
            }
            const double gap = gapBetween(m_shell.scores(model + ".csv"), scores).largest;
            qInfo("%s: onnxruntime differs by at most %.6f", qPrintable(model), gap);
            QCOMPARE_LE(gap, 0.001);
        }
    }

    /// Runs a Python block of the manual on the folder "tonight", with `model` as "rivers".
    Scores runExample(const QString& page, const char* python, const QString& model) const
    {
        QFile::remove(m_shell.path("rivers"));
        QFile::link(model, m_shell.path("rivers"));
        const Outcome example =
            m_shell.start(qEnvironmentVariable(python), {"-c", blocksOf(page, "python").first()});
        if (example.status != 0) {
            qWarning("%s", qPrintable(example.err));
        }
        m_shell.write("example.csv", QString(example.out).replace(' ', ',').toUtf8());
        return m_shell.scores("example.csv");
    }

    /// At the encoder's own size, so that every program sees the same pixels.
    void writeSquashed(const QImage& source, const QString& name) const
    {
        QImage image = source.scaled(224, 224);
        image.setColorSpace({});
        QVERIFY(image.save(m_shell.write(name, "")));
    }

    Outcome score(const QString& line) const
    {
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("other-cache"));
        return m_shell.run("score " + line);
    }

    void copyModel(const QString& from, const QString& to) const
    {
        // The hidden list goes last, as it does in an export.
        for (const QString& name :
             QDir(m_shell.path(from))
                 .entryList(QDir::Files | QDir::Hidden, QDir::Name | QDir::Reversed)) {
            m_shell.write(to + '/' + name, m_shell.read(from + '/' + name));
        }
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        // To an encoder with random weights, real pictures are mostly near-copies of each other.
        std::mt19937 random(1);
        for (int i = 0; i < 90; ++i) {
            QImage tiles(14, 14, QImage::Format_RGB32);
            for (int at = 0; at < 14 * 14; ++at) {
                tiles.setPixel(at % 14, at / 14, random() | (i < 70 ? 0xFF000000 : 0xFFC00000));
            }
            writeSquashed(tiles, QString(i < 40 ? "ref/%1.png" : "pool/%1.png").arg(i));
        }
        m_shell.write("picks.txt", "70.png\n71.png\n72.png\n73.png\n");
        QFile::link(tinyEncoder("dinov2-swiglu"), m_shell.path("gated"));
        QCOMPARE(m_shell
                     .runTiny("find pool --positives picks.txt --model plain --out plain.csv "
                              "--project plain.kindred")
                     .status,
                 0);
    }

    void everyMethodScoresTheSameInOnnxruntime()
    {
        QStringList variants{
            "distpu --set recipe=paper", "spuna --set recipe=paper",
            "spuna --set distill=no",    "nnpu --set epochs=4",
            "lagam --set epochs=4",      "spuna --set distill=no --set recipe=paper --set k=30"};
        const MethodRegistry registry(pluginFolders());
        for (const auto& method : registry.methods()) {
            // The rivals' heads have two shapes between them.
            const QString name = QString::fromStdString(method->info().name);
            if (!registry.fileOf(name).contains("rivals") && !readsClassifier(*method)) {
                variants << name;
            }
        }
        const QStringList encoders{"tiny", "gated", "tiny --set block=1 --set pooling=class",
                                   "gated --set pooling=mean", "gated --set pooling=class"};
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("cache"));
        QStringList models;
        const QStringList tasks{"find pool --positives picks.txt", "drift pool --reference ref"};
        // The short form gives each variant one of the tasks, in turn.
        for (qsizetype i = 0; i < variants.size() * (runsLongForms() ? 2 : 1); ++i) {
            const QString name = "m" + QString::number(i);
            const QString& variant = variants[i % variants.size()];
            const QString& task = tasks[(i % variants.size() + i / variants.size()) % 2];
            const Outcome made = m_shell.run(
                QString("%1 --method %2 --encoder %3 --set precision=fp32 --model %4 --out %4.csv")
                    .arg(task, variant, encoders[i % encoders.size()], name));
            QVERIFY2(made.status == 0, qPrintable(variant + made.err));
            QCOMPARE(score(name + " pool --out again.csv").status, 0);
            QCOMPARE_LE(
                gapBetween(m_shell.scores(name + ".csv"), m_shell.scores("again.csv")).largest,
                0.01);
            models << name;
        }
        compareGraphs("pool", models);
    }

    void scoresOnTheClassifierAreExported()
    {
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("cache"));
        QFile::link(tinyEncoder("vit-classifier"), m_shell.path("classifier"));
        const QString drift = "drift pool --reference ref --detail whole --set precision=fp32 ";
        const QStringList methods{"react", "ash", "vim"};
        for (const QString& method : methods) {
            const Outcome made = m_shell.run(
                drift + QString("--encoder classifier --set pooling=class --method %1 --model %1 "
                                "--out %1.csv")
                            .arg(method));
            QVERIFY2(made.status == 0, qPrintable(made.err));
            VERIFY_HAS(m_shell.read(method + "/model.json"), R"("format_version": 5)");
        }
        compareGraphs("pool", methods);
        VERIFY_HAS(m_shell.run(drift + "--method vim --encoder classifier").err, "pooling=class");
        VERIFY_HAS(m_shell.run(drift + "--method vim --encoder tiny").err, "has a classifier");
        VERIFY_HAS(m_shell.run(drift + "--method vim --encoder best").err, "ViM needs one encoder");
        VERIFY_HAS(m_shell.run("find pool --positives picks.txt --method vim").err, "in Drift");
    }

    void networksScoreTheSameInOnnxruntime()
    {
        LONG_FORM_ONLY();
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("cache"));
        for (const QString& file : QDir(m_shell.path("pool")).entryList(QDir::Files)) {
            QVERIFY(QImage(m_shell.path("pool/" + file))
                        .scaled(20, 20)
                        .save(m_shell.write("small/" + file, "")));
        }
        const QString pixels = "small --encoder none --set size=20 --set network=";
        const QString tuned = "pool --set precision=fp32 --encoder ";
        for (const auto& [name, words] :
             {std::pair{"mlp", pixels + "mlp --set epochs=8"},
              {"cnn", pixels + "cnn --set epochs=8"},
              {"resnet50", pixels + "resnet50 --set epochs=2"},
              {"tuned", tuned + "tiny --set tune=1 --set epochs=2"},
              {"allTuned", tuned + "gated --set tune=2 --set epochs=2"}}) {
            const Outcome made =
                m_shell.run(QString("find %1 --positives picks.txt --prior 0.4 --method pusb "
                                    "--set batch=16 --model %2 --out %2.csv")
                                .arg(words, name));
            QVERIFY2(made.status == 0, qPrintable(made.err));
            const Scores scores = m_shell.scores(QString(name) + ".csv");
            QVERIFY2(std::ranges::max(scores) - std::ranges::min(scores) > 0.005, name);
            QCOMPARE(
                score(QString("%1 %2 --out again.csv").arg(name, words.section(' ', 0, 0))).status,
                0);
            QCOMPARE_LE(gapBetween(scores, m_shell.scores("again.csv")).largest, 1e-4);
        }
        compareGraphs("small", {"mlp", "cnn", "resnet50"});
        compareGraphs("pool", {"tuned", "allTuned"});
    }

    void theManualsPyTorchExampleKnowsEveryLayer()
    {
        LONG_FORM_ONLY();
        QFile::link("pool", m_shell.path("tonight"));
        QCOMPARE(m_shell
                     .runTiny("drift pool --reference ref --set distill=no --set precision=fp32 "
                              "--set block=1 --detail whole --model banks --out banks.csv")
                     .status,
                 0);
        QCOMPARE(m_shell
                     .run("find pool --positives picks.txt --method spuna --encoder gated --set "
                          "precision=fp32 --model net --out net.csv")
                     .status,
                 0);
        for (const QString model : {"banks", "net"}) {
            const double gap = gapBetween(m_shell.scores(model + ".csv"),
                                          runExample("docs/models.md", "KINDRED_PYTHON", model))
                                   .largest;
            qInfo("%s: PyTorch differs by at most %.6f", qPrintable(model), gap);
            QCOMPARE_LE(gap, 0.001);
        }
    }

    void pretrainedEncodersScoreTheSameOnPhotographs()
    {
        LONG_FORM_ONLY();
        const auto flowers = imageSet("flowers");
        if (!flowers) {
            QSKIP(flowers.error().message.c_str());
        }
        const QStringList all = imagesIn(*flowers);
        QFile::remove(m_shell.path("tonight"));
        for (const char* folder : {"tonight", "few", "trusted"}) {
            QDir().mkpath(m_shell.path(folder));
        }
        for (int i = 0; i < 40; ++i) {
            const QString name = QString("/%1.jpg").arg(i);
            QVERIFY(QFile::copy(all[i * all.size() / 40], m_shell.path("tonight" + name)));
            QVERIFY(
                QFile::copy(all[i + 1 + i / 9], m_shell.path((i < 5 ? "few" : "trusted") + name)));
            if (i % 3 == 0) {
                writeSquashed(QImage(all[i * all.size() / 40]), QString("squashed/%1.png").arg(i));
            }
        }
        for (const QString task : {"find", "drift"}) {
            const QString examples = task == "find" ? "--positives few" : "--reference trusted";
            QCOMPARE(m_shell
                         .run(QString("%1 tonight %2 --prior 0.3 --model %1 --out run.csv")
                                  .arg(task, examples))
                         .status,
                     0);
            QCOMPARE(m_shell.run(QString("score %1 tonight --out again.csv").arg(task)).status, 0);
            const double again =
                gapBetween(m_shell.scores("run.csv"), m_shell.scores("again.csv")).largest;
            const double example =
                gapBetween(m_shell.scores("again.csv"),
                           runExample("docs/export.md", "KINDRED_READERS_PYTHON", task))
                    .mean;
            qInfo("%s: score differs from the run by at most %.6f, and the example from score by "
                  "%.4f "
                  "on average",
                  qPrintable(task), again, example);
            QCOMPARE_LE(again, 0.01);
            QCOMPARE_LE(example, 0.02);
            QCOMPARE(
                m_shell
                    .run(QString("score %1 squashed --set precision=fp32 --out %1.csv").arg(task))
                    .status,
                0);
        }
        compareGraphs("squashed", {"find", "drift"});
    }

    void aProjectExportsTheSameModelLaterAndElsewhere()
    {
        QDir().mkpath(m_shell.path("elsewhere"));
        const Outcome exported =
            m_shell.start("sh", {"-c", "cd elsewhere && kindred export ../plain.kindred --model "
                                       "new/model/ --note '<b>*mine*'"});
        QVERIFY2(exported.status == 0, qPrintable(exported.err));
        for (const QString name : {"/model.onnx", "/model.safetensors", "/model.json"}) {
            QVERIFY2(m_shell.read("elsewhere/new/model" + name) == m_shell.read("plain" + name),
                     qPrintable(name));
        }
        const QJsonDocument json = QJsonDocument::fromJson(m_shell.read("plain/model.json"));
        QCOMPARE(json["format_version"], 3);
        QCOMPARE(json["input_size"], 224);
        QCOMPARE(json["threshold"], 0.5);
        QCOMPARE(json["method"], "distpu");
        QCOMPARE(json["encoder"], "tiny");
        const QString card = m_shell.read("elsewhere/new/model/README.md");
        for (const char* part :
             {R"(\<b\>\*mine\*)", "Examples: 4", "50 in “pool”", "not probabilities"}) {
            VERIFY_HAS(card, part);
        }
    }

    void aDriftModelJudgesNewBatchesWithoutItsReference()
    {
        m_shell.writeMixed("sound", 0, 120);
        m_shell.writeMixed("first/day", 120, 60);
        m_shell.writeMixed("first/night", 180, 40, 0.3);
        m_shell.writeMixed("clean", 220, 80);
        m_shell.writeMixed("dark/day", 300, 50);
        m_shell.writeMixed("dark/night", 350, 50, 0.3);
        m_shell.writeMixed("three", 220, 3);
        const Scan blurred = scanFolder(m_shell.writeMixed("blurred", 220, 60), {}).value();
        for (const QString& file : pathsOf(blurred.images)) {
            QVERIFY(QImage(file)
                        .scaled(14, 14, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                        .save(file));
        }
        const Outcome trained = m_shell.run("drift first --reference sound --model watch --json");
        QVERIFY(QDir().rename(m_shell.path("sound"), m_shell.path("moved")));
        const QJsonArray heldOut =
            QJsonDocument::fromJson(m_shell.read("watch/model.json"))["reference_scores"].toArray();
        QCOMPARE(heldOut.size(), 120);
        QCOMPARE_LE(
            std::ranges::count_if(heldOut.toVariantList(),
                                  [](const QVariant& score) { return score.toDouble() >= 0.5; }),
            12);

        const Outcome same = m_shell.run("score watch first --json");
        QCOMPARE(same.json["p_value"], trained.json["p_value"]);
        QCOMPARE(same.json["shifted_share"], trained.json["shifted_share"]);
        QCOMPARE(m_shell.run("score watch clean --fail-on-drift --json").json["verdict"],
                 "no_drift");
        const Outcome dark = m_shell.run("score watch dark --fail-on-drift --min-share 20% --json");
        QCOMPARE(dark.status, 3);
        COMPARE_NEAR(dark.json["shifted_share"].toDouble(), 0.5, 0.12);
        COMPARE_NEAR(dark.json["positive_rate"].toDouble(), 0.5, 0.12);
        const Outcome unseen = m_shell.run("score watch blurred --json");
        QCOMPARE(unseen.json["drift"], true);
        QCOMPARE_GT(unseen.json["positive_rate"].toDouble(), 0.5);
        const Outcome reference = m_shell.run("score watch moved --json");
        QCOMPARE(reference.json["in_both"], 120);
        QCOMPARE(reference.json["positive_rate"], 0);
        const Outcome few = m_shell.run("score watch three --report r.html --json");
        QCOMPARE(few.json["scored"], 3);
        QCOMPARE(few.json["verdict"], "too_few");
        VERIFY_HAS(m_shell.read("r.html"), "Too few images to tell");
        QCOMPARE(score("plain pool --fail-on-drift").status, 2);
    }

    void aDamagedOrNewerModelIsRefusedByName()
    {
        using Damage = std::function<QByteArray(QByteArray)>;
        const auto edit = [](const char* from, const char* to) -> Damage {
            return [=](QByteArray bytes) { return bytes.replace(from, to); };
        };
        const Damage cut = [](const QByteArray& bytes) { return bytes.first(bytes.size() / 2); };
        const Damage flip = [](QByteArray bytes) {
            return bytes.replace(bytes.size() - 9, 4, "flip");
        };
        for (const auto& [file, damage, cause] :
             std::vector<std::tuple<QString, Damage, const char*>>{
                 {"model.safetensors", cut, "checksum"},
                 {"model.safetensors", flip, "checksum"},
                 {"pipeline.onnx", cut, "checksum"},
                 {"model.json", cut, "damaged"},
                 {"model.json", edit(R"("format_version": 3)", R"("format_version": 99)"),
                  "newer Kindred"},
                 {"model.json", edit(R"("threshold": 0.5)", R"("threshold": "high")"), "threshold"},
                 {"model.json", edit(R"("parts": 2)", R"("parts": 4)"), "is not the one in"},
                 {"model.json", edit(R"("block": 2)", R"("block": 1)"), "block"}}) {
            copyModel("plain", "hurt");
            m_shell.write("hurt/" + file, damage(m_shell.read("hurt/" + file)));
            const Outcome refused = score("hurt pool --out never.csv");
            QCOMPARE(refused.status, 1);
            VERIFY_HAS(refused.err, "hurt/" + file);
            VERIFY_HAS(refused.err, cause);
        }
        VERIFY_HAS(score("pool pool").err, "no model.json");
        VERIFY_HAS(score("plain/model.onnx pool").err, "whole folder");
        QCOMPARE(score("plain pool --out plain/model.json").status, 2);
        QVERIFY(!QFile::exists(m_shell.path("never.csv")));

        // As Notepad saves it, with another threshold and without the graph.
        copyModel("plain", "edited");
        QFile::remove(m_shell.path("edited/model.onnx"));
        m_shell.write("edited/model.json",
                      "\xEF\xBB\xBF" + m_shell.read("plain/model.json")
                                           .replace("\n", "\r\n")
                                           .replace(R"("threshold": 0.5)", R"("threshold": 0)"));
        QCOMPARE(score("edited pool --json").json["positive_rate"], 1);
    }

    void anExportReplacesAnEarlierOneAndNothingElse()
    {
        const QString find = "find pool --positives picks.txt --method similarity --model ";
        copyModel("plain", "again");
        m_shell.write(".again.kindred-partial/new/model.onnx", "left by a crash");
        QCOMPARE(m_shell.runTiny(find + "again").status, 0);
        VERIFY_HAS(m_shell.read("again/model.json"), "similarity");
        QCOMPARE(QDir(m_shell.path()).entryList({".again*"}, QDir::AllEntries | QDir::Hidden),
                 QStringList());

        m_shell.write("again/notes.txt", "mine");
        m_shell.write("theirs/model.onnx", "mine");
        const QByteArray before = m_shell.read("again/model.json");
        for (const auto& [target, cause] : {std::pair{"again", "notes.txt"},
                                            {"theirs", "not an earlier export"},
                                            {"pool", "overwrite"},
                                            {".", "overwrite"},
                                            {"plain.csv", "is a file"},
                                            {"plain.csv/model", "not a folder"},
                                            {"fresh --out fresh/scores.csv", "fresh"}}) {
            const Outcome refused = m_shell.runTiny(find + target);
            QCOMPARE_GT(refused.status, 0);
            VERIFY_HAS(refused.err, cause);
        }
        QCOMPARE(m_shell.read("again/model.json"), before);
        QCOMPARE(m_shell.read("again/notes.txt") + m_shell.read("theirs/model.onnx"), "minemine");

        // A file size limit stands in for a full disk.
        copyModel("plain", "kept");
        const Outcome full = m_shell.start(
            "sh", {"-c", "trap '' XFSZ; ulimit -f 64; kindred export plain.kindred --model kept"});
        QCOMPARE(full.status, 1);
        VERIFY_HAS(full.err, "kept/model.onnx");
        QCOMPARE(score("kept pool").status, 0);
    }
};

KINDRED_SUITE(ModelTest)

} // namespace kindred::test

#include "modeltest.moc"
