#include "fuzz/targets.h"
#include "support/shell.h"
#include "support/suite.h"

#include "platform/files.h"

#include <random>

namespace kindred::test {

/// Keeps the fuzz targets working, and replays what fuzzing has found.
class FuzzTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void soundInputsPassAndDamagedOnesDoNoHarm_data()
    {
        QTest::addColumn<QString>("name");
        for (const auto& [name, make] : fuzzTargets()) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void soundInputsPassAndDamagedOnesDoNoHarm()
    {
        QFETCH(const QString, name);
        const FuzzTarget target = fuzzTargets().at(name)();
        for (const QFileInfo& file :
             QDir(sourcePath("tests/fuzz/found/" + name)).entryInfoList(QDir::Files)) {
            QCOMPARE(target.run(readFile(file.filePath(), 1 << 20).value()),
                     file.suffix() == "accepted");
        }
        std::mt19937 random(5);
        int refused = 0;
        for (const QByteArray& seed : target.seeds) {
            QVERIFY2(target.run(seed), seed.left(60).toPercentEncoding());
            for (int i = 0; i < 200 / target.seeds.size(); ++i) {
                QByteArray bytes = seed;
                bytes[static_cast<qsizetype>(random() % bytes.size())] =
                    static_cast<char>(random());
                refused += !target.run(
                    i % 4 == 0 ? bytes.first(static_cast<qsizetype>(random() % bytes.size()))
                               : bytes);
            }
        }
        QCOMPARE_GT(refused, 0);
    }
};

KINDRED_SUITE(FuzzTest)

} // namespace kindred::test

#include "fuzztest.moc"
