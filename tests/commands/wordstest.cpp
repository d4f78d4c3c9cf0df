#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "features/wordencoder.h"
#include "pipeline/embed.h"
#include "session/wordsearch.h"

#include <QMessageBox>

#include <numeric>

namespace kindred::test {

/// Find from words, in a command and in the window.
class WordsTest : public QObject {
    Q_OBJECT

    static constexpr auto kFind = "find pool --encoder siglip --set precision=fp32 ";

    /// The pool's paths, by the cosine of their features to the words.
    QStringList rankingFor(const QString& words) const
    {
        FileHashes hashes;
        const EmbeddedPool pool =
            embedPool(ItemId::ofEach(imagesIn(m_pool)),
                      {tinyEncoder("siglip"), {{"precision", "fp32"}}}, hashes, {})
                .value();
        const std::vector<float> direction = pool.source->directionOf(words).value();
        const Matrix features = EmbedOutcome::of(pool)->features.matrix();
        QMultiMap<double, QString> byCosine;
        for (std::int64_t i = 0; i < features.rows; ++i) {
            const auto row = features.row(i);
            byCosine.insert(
                -std::inner_product(row.begin(), row.end(), direction.begin(), 0.0) /
                    std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0)),
                pool.items[i].path());
        }
        return byCosine.values();
    }

    QStringList rankingIn(const QString& file) const
    {
        QStringList paths;
        for (const QStringList& row : m_shell.table(file).sliced(1)) {
            paths << m_pool + '/' + row.first();
        }
        return paths;
    }

    static void search(Desk& desk, const QString& words)
    {
        desk.gallery().setFocus();
        Desk::press(Qt::Key_Slash);
        Desk::press(Qt::Key_Backspace);
        QTest::keyClicks(QApplication::focusWidget(), words);
        Desk::press(Qt::Key_Return);
    }

    Shell m_shell;
    QString m_pool = m_shell.copySample("pool", {"Bag", "Sneaker", "Trouser"}, 12);

private Q_SLOTS:
    void initTestCase()
    {
        QFile::link(tinyEncoder("siglip"), m_shell.path("siglip"));
        m_shell.write("picks.txt", "Trouser/0.png\nTrouser/1.png\nTrouser/2.png\nTrouser/3.png\n");
    }

    void wordsAloneRankByTheirCosine()
    {
        const auto run = m_shell.run(
            QString(kFind) +
            R"(--words "a <b>red</b> bag" --out words.csv --report words.html --project words.kindred --json)");
        QVERIFY2(run.status == 0, qPrintable(run.err));
        QCOMPARE(rankingIn("words.csv"), rankingFor("a <b>red</b> bag"));
        QCOMPARE(run.json["picks"], 0);
        QCOMPARE(run.json["prior_source"], "assumed");
        VERIFY_HAS(m_shell.read("words.html"), "fit the words “a &lt;b&gt;red&lt;/b&gt; bag”");
        QCOMPARE(m_shell.run("export words.kindred --out kept.csv").status, 0);
        QCOMPARE(m_shell.read("kept.csv"), m_shell.read("words.csv"));
    }

    void aWordModelExportsLikeAnyOther_data()
    {
        QTest::addColumn<QString>("options");
        QTest::newRow("words") << "";
        QTest::newRow("words, picks and patches") << "--positives picks.txt --detail patches";
        QTest::newRow("a pair") << "--positives picks.txt --detail patches --encoder tiny+siglip";
    }

    void aWordModelExportsLikeAnyOther()
    {
        QFETCH(const QString, options);
        const auto made =
            m_shell.run(kFind + options + R"( --words "a fox" --model model --out run.csv)");
        QVERIFY2(made.status == 0, qPrintable(made.err));
        QCOMPARE(m_shell.run("score model pool --out again.csv").status, 0);
        QDir().mkpath(m_shell.path("squares"));
        for (const QString& path : imagesIn(m_pool).first(12)) {
            QImage(path).scaled(224, 224).save(
                m_shell.path("squares/" + QFileInfo(path).fileName()));
        }
        QCOMPARE(m_shell.run("score model squares --out squares.csv").status, 0);
        const auto onnx = m_shell.readWith("run_onnx.py", {"squares", "model"});
        QVERIFY2(onnx.status == 0, qPrintable(onnx.err));
        for (const auto& [path, score] : m_shell.scores("squares.csv").asKeyValueRange()) {
            COMPARE_NEAR(onnx.json["model"][path].toDouble(-1), score, 0.02);
        }
        const auto again = m_shell.scores("again.csv");
        for (const auto& [path, score] : m_shell.scores("run.csv").asKeyValueRange()) {
            COMPARE_NEAR(again.value(path, -1), score, 1e-3);
        }
    }

    void bothWordsAndPicksMoveTheRanking()
    {
        for (const auto& [file, words] :
             {std::pair{"picks.csv", ""}, {"fox.csv", "--words fox"}, {"dog.csv", "--words dog"}}) {
            QCOMPARE(
                m_shell.run(QString("%1 --positives picks.txt %2 --out %3").arg(kFind, words, file))
                    .status,
                0);
        }
        QVERIFY(rankingIn("fox.csv") != rankingIn("picks.csv"));
        QVERIFY(rankingIn("fox.csv") != rankingIn("dog.csv"));
        QVERIFY(rankingIn("fox.csv") != rankingFor("fox"));
    }

    void aPairJoinsWhatEachEncoderHasCached()
    {
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("pairs"));
        for (const QString name : {"tiny", "siglip"}) {
            QCOMPARE(m_shell
                         .run(QString("embed pool --set precision=fp32 --encoder %1 --out %1.npy")
                                  .arg(name))
                         .status,
                     0);
        }
        QCOMPARE(
            m_shell
                .run("embed pool --set precision=fp32 --encoder tiny+siglip --out pair.npy --json")
                .json["embedded"],
            0);
        const auto compared =
            m_shell.readWith("compare_pair.py", {"tiny.npy", "siglip.npy", "pair.npy"});
        QVERIFY2(compared.status == 0, qPrintable(compared.err));

        // Words see only the half that has a text tower. Half precision may swap two near ties.
        for (const QString pair : {"tiny+siglip", "siglip+tiny"}) {
            QCOMPARE(
                m_shell.run(QString(kFind) + "--words fox --out pair-scores.csv --encoder " + pair)
                    .status,
                0);
            QCOMPARE(rankingIn("pair-scores.csv").first(3), rankingFor("fox").first(3));
        }
        VERIFY_HAS(m_shell.run("embed pool --encoder tiny+none").err, "two frozen encoders");
    }

    void whatLiesBesideAHitIsEmbeddedNext()
    {
        const Items pool = ItemId::ofEach(
            {"/a/1.jpg", "/b/1.jpg", "/b/2.jpg", "/b/3.jpg", "/b/4.jpg", "/b/5.jpg"});
        Catalog embedded;
        embedded.rowOf.insert(pool[3], Row(0));
        QCOMPARE(nearHits({pool[2]}, pool, embedded, nullptr, 10), (Items{pool[1], pool[4]}));
    }

    void whatCannotTakeWordsIsRefused()
    {
        for (const auto& [options, cause] :
             {std::pair<QString, QString>{"--encoder dinov2-small --words fox",
                                          "cannot read words"},
              {"--encoder tiny --words fox", "cannot read words"},
              {"--encoder siglip --words !?", "has no words"},
              {"--encoder siglip --words " + QString("q").repeated(200), "63 at most"},
              {"--encoder siglip --words fox --set block=1", "takes none of the options"},
              {"--encoder siglip --words fox --maps maps", "needs --positives"}}) {
            const auto refused = m_shell.run("find pool " + options);
            VERIFY_HAS(refused.err, cause);
            QCOMPARE(refused.status, 2);
        }
    }

    void theWindowGoesFromWordsToPicks()
    {
        Desk desk;
        desk.drop(m_pool);
        TaskSession& session = desk.workspace().session();
        VERIFY_OK(
            session.setSettings({.encoder = {tinyEncoder("siglip"), {{"precision", "fp32"}}}}));
        for (const QString words : {"a lazy dog", "the red fox"}) {
            search(desk, words);
            QVERIFY(desk.waitUntilIdle());
            QCOMPARE(desk.shown().first(), rankingFor(words).first());
        }
        Desk::press(Qt::Key_P);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(session.runs().shown()->pickCount, 1);
        QCOMPARE(session.runs().shown()->settings.words, "the red fox");
        search(desk, {});
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(session.runs().shown()->settings.words, "");
    }

    void theWindowAsksBeforeItDownloads()
    {
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("empty cache"));
        const ScopedVariable hub("HF_HUB_CACHE", m_shell.path("empty hub"));
        const ScopedVariable offline("HF_HUB_OFFLINE", "1");
        Desk desk;
        desk.drop(m_pool);
        QVERIFY(desk.waitUntilIdle());
        QString question;
        Desk::answerDialog([&] { search(desk, "fox"); },
                           [&](QDialog& dialog) {
                               question = dynamic_cast<QMessageBox&>(dialog).text();
                               QTest::keyClick(&dialog, Qt::Key_N, Qt::AltModifier);
                           });
        VERIFY_HAS(question, "1.5 GB");
        QCOMPARE(desk.workspace().session().settings().words, "");
    }
};

KINDRED_SUITE(WordsTest)

} // namespace kindred::test

#include "wordstest.moc"
