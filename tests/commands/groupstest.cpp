#include "support/shell.h"
#include "support/suite.h"

#include "bench/imagesets.h"

#include <QImage>

namespace kindred::test {

/// Where an image's group comes from.
class GroupsTest : public QObject {
    Q_OBJECT

    /// Runs Find, and gives each image's group by its path.
    QMap<QString, QString> groupsIn(const QString& pool, const QString& more = {})
    {
        m_outcome =
            m_shell.runTiny("find " + pool + " --positives picks --out groups.csv --json " + more);
        const QList<QStringList> table = m_shell.table("groups.csv");
        QMap<QString, QString> groups;
        for (const QStringList& row : table.mid(1)) {
            groups[row[0]] = row.value(table[0].indexOf("group"));
        }
        return groups;
    }

    /// Twelve scenes of `frames` frames each, which differ by a pixel. `name` takes the scene, and
    /// the frame's number among all.
    void writeScenes(const QString& name, int frames) const
    {
        for (int scene = 0; scene < 12; ++scene) {
            QImage image = QImage(m_shell.path(QString("singles/%1.png").arg(scene)))
                               .convertToFormat(QImage::Format_RGB888);
            for (int frame = 0; frame < frames; ++frame) {
                image.setPixelColor(frame % 28, frame / 28, QColor(30, 30, 30));
                const QString file = QString(name)
                                         .replace("SCENE", QString::number(scene))
                                         .arg(scene * frames + frame);
                m_shell.write(file, {});
                QVERIFY(image.save(m_shell.path(file)));
            }
        }
    }

    Shell m_shell;
    Shell::Outcome m_outcome;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.writeMixed("singles", 0, 40);
        m_shell.writeMixed("picks", 100, 5);
    }

    void unrelatedImagesStandAlone()
    {
        groupsIn("singles");
        QCOMPARE(m_outcome.json["group_by"], "none");
        QCOMPARE(m_outcome.json["pool_groups"], 40);
    }

    void aSequenceOfAnyLengthIsOneGroup()
    {
        writeScenes("stream/frame%1.png", 40);
        const auto groups = groupsIn("stream");
        QCOMPARE(m_outcome.json["group_by"], "sequence");
        // Two scenes in a row may look alike to this encoder.
        COMPARE_NEAR(m_outcome.json["pool_groups"].toInt(), 12, 1);
        QCOMPARE(groups["frame119.png"], "frame80.png");
        m_shell.write("other.csv", "path,group\npicks/100.png,a\n");
        QCOMPARE(groupsIn("stream", "--group-by other.csv"), groups);
        groupsIn("stream", "--group-by none");
        QCOMPARE(m_outcome.json["pool_groups"], 480);
    }

    void foldersAreGroupsIfTheyHoldScenesAndNotClasses()
    {
        writeScenes("scenes/sSCENE/%1.png", 4);
        QCOMPARE(groupsIn("scenes")["s3/13.png"], "s3");
        QCOMPARE(m_outcome.json["group_by"], "folder");
        for (int batch = 0; batch < 10; ++batch) {
            m_shell.writeMixed(QString("batches/%1").arg(batch), 4 * batch, 4);
        }
        groupsIn("batches");
        QCOMPARE(m_outcome.json["pool_groups"], 40);
        groupsIn("batches", "--group-by folder");
        QCOMPARE(m_outcome.json["pool_groups"], 10);
    }

    void daysComeFromTheFilesIfAskedFor()
    {
        m_shell.writeMixed("dated", 0, 12);
        for (int i = 0; i < 12; ++i) {
            QFile file(m_shell.path(QString("dated/%1.png").arg(i)));
            QVERIFY(file.open(QIODevice::Append) &&
                    file.setFileTime(QDateTime(QDate(2020, 2, 27).addDays(i / 4), QTime(12, i)),
                                     QFile::FileModificationTime));
        }
        QCOMPARE(groupsIn("dated", "--group-by day")["9.png"], "2020-02-29");
        QCOMPARE(m_outcome.json["pool_groups"], 3);
    }

    void aCamerasTimesMakeDays()
    {
        const auto tundra = imageSet("tundra");
        if (!tundra) {
            QSKIP("The set tundra is not in KINDRED_TEST_DATA.");
        }
        QVERIFY(QFile::link(*tundra + "/images/vj_ga_hu_1", m_shell.path("camera")));
        QCOMPARE(groupsIn("camera")["vj_ga_hu_1_2019-07-08_0002.jpg"], "2019-07-08");
        QCOMPARE(m_outcome.json["group_by"], "day");
        VERIFY_HAS(m_shell.read("groups.csv"), ",2019-07-08,2019-07-08T20:00");
    }

    void aListNamesTheGroups()
    {
        m_shell.write(
            "lots.csv",
            "\xEF\xBB\xBFPath;Group\r\n0.png;=lot 1\r\n1.png;=lot 1\r\n2.png;b\r\ngone.png;b\r\n");
        const auto groups = groupsIn("singles", "--group-by lots.csv");
        QCOMPARE(m_outcome.json["pool_groups"], 39);
        QCOMPARE(groups["0.png"], groups["1.png"]);
        QVERIFY(groups["0.png"].endsWith("=lot 1") && !groups["0.png"].startsWith('='));
        VERIFY_HAS(m_outcome.err, "gone.png");

        groupsIn("singles", "--group-by weekly");
        QCOMPARE(m_outcome.status, 2);
        VERIFY_HAS(m_outcome.err, "\"weekly\" is none of those words");
    }
};

KINDRED_SUITE(GroupsTest)

} // namespace kindred::test

#include "groupstest.moc"
