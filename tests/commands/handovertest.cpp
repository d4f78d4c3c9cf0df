#include "report/xmp.h"
#include "support/clutter.h"
#include "support/shell.h"
#include "support/suite.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

#include <exiv2/exiv2.hpp>

namespace kindred::test {

/// What goes to other programs and comes from them: sidecars, detections and folders.
class HandoverTest : public QObject {
    Q_OBJECT

    static constexpr auto kSort = "sort pool --labels classes.csv --set block=2 ";

    /// As Exiv2 reads it, which digiKam does too.
    QString xmpValue(const QString& file, const char* key) const
    {
        Exiv2::XmpData data;
        Exiv2::XmpParser::decode(data, m_shell.read(file).toStdString());
        const auto found = data.findKey(Exiv2::XmpKey(key));
        return found == data.end() ? QString() : QString::fromStdString(found->toString());
    }

    static QJsonArray boxAround(int number)
    {
        return {markOf(number).x() - 0.0625, markOf(number).y() - 0.0625, 0.125, 0.125};
    }

    /// As MegaDetector writes it on Windows, with an animal at each mark.
    static QByteArray detections()
    {
        QJsonArray images{QJsonObject{{"file", "broken.jpg"}, {"failure", "Failure image access"}},
                          QJsonObject{{"file", "plain/49.png"}, {"failure", "Failure inference"}}};
        for (int number = 0; number < 10; ++number) {
            const QJsonObject animal{
                {"category", "1"}, {"conf", 0.9 - number * 0.05}, {"bbox", boxAround(number)}};
            images << QJsonObject{{"file", QString("marked\\%1.png").arg(number)},
                                  {"detections", QJsonArray{animal}}};
        }
        for (int number = 20; number < 49; ++number) {
            images << QJsonObject{{"file", QString("plain\\%1.png").arg(number)},
                                  {"detections", QJsonArray()}};
        }
        return QJsonDocument(QJsonObject{{"images", images},
                                         {"detection_categories", QJsonObject{{"1", "animal"}}}})
            .toJson();
    }

    QJsonValue entryOf(const QString& path) const
    {
        const QJsonArray images =
            QJsonDocument::fromJson(m_shell.read("recognitions.json"))["images"].toArray();
        const auto found = std::ranges::find(
            images, path, [](const QJsonValue& image) { return image["file"].toString(); });
        return found == images.end() ? QJsonValue() : *found;
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        writeClutter(m_shell, "pool/marked", 0, 10, true);
        writeClutter(m_shell, "pool/plain", 20, 30, false);
        m_shell.write("classes.csv", "marked/0.png,R&D <1>\nmarked/1.png,R&D <1>\nmarked/2.png,R&D "
                                     "<1>\nplain/20.png,none\n");
        m_shell.write("md.json", detections());
        QCOMPARE(m_shell.run(QString(kSort) + "--project sorted.kindred").status, 0);
        QVERIFY(QDir(m_shell.path("pool/marked")).entryList({"*.xmp"}).isEmpty());
    }

    void aSidecarKeepsAllElseThatItHolds()
    {
        const QString sidecar = "pool/marked/0.png.xmp";
        m_shell.write(sidecar,
                      "<?xpacket begin='' id='W5M0MpCehiHzreSzNTczkc9d'?>\n"
                      "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF "
                      "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>\n"
                      "<!-- mine --><rdf:Description rdf:about='' "
                      "xmlns:xmp='http://ns.adobe.com/xap/1.0/' xmp:Rating='4'\n"
                      " xmlns:d='http://purl.org/dc/elements/1.1/"
                      "'><d:subject><rdf:Bag><rdf:li>Zürich</rdf:li></rdf:Bag>\n"
                      "</d:subject></rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end='w'?>\n");
        QCOMPARE(m_shell.run("export sorted.kindred --xmp digikam").status, 0);
        QCOMPARE(xmpValue(sidecar, "Xmp.dc.subject"), "Zürich, R&D <1>");
        QCOMPARE(xmpValue(sidecar, "Xmp.xmp.Rating"), "4");
        VERIFY_HAS(m_shell.read(sidecar), "<!-- mine -->");
        QCOMPARE(xmpValue("pool/marked/5.png.xmp", "Xmp.lr.hierarchicalSubject"),
                 "Kindred|R&D <1>");
        QVERIFY(!QFile::exists(m_shell.path("pool/plain/20.png.xmp")));

        // The image turns out not to have the class, and loses only that keyword.
        m_shell.write("corrected.csv",
                      m_shell.read("classes.csv").replace("0.png,R&D <1>", "0.png,none"));
        QCOMPARE(m_shell.run("sort pool --labels corrected.csv --set block=2 --xmp digikam").status,
                 0);
        QCOMPARE(xmpValue(sidecar, "Xmp.dc.subject"), "Zürich");
    }

    void aKeywordThatTheUserGaveTooOutlastsKindreds()
    {
        const QByteArray own = withKeywords({}, {"fox"}, {"fox"})->replace("Kindred|fox", "cat");
        const QByteArray both = *withKeywords(own, {"fox"}, {"fox"});
        VERIFY_HAS(both, "Kindred|fox");
        m_shell.write("own.xmp", *withKeywords(both, {"fox"}, {}));
        QCOMPARE(xmpValue("own.xmp", "Xmp.dc.subject"), "fox");
        QCOMPARE(xmpValue("own.xmp", "Xmp.lr.hierarchicalSubject"), "cat, fox");
    }

    void aDamagedSidecarIsLeftAloneAndCostsNoOther()
    {
        m_shell.write("pool/marked/1.xmp", "<x:xmpmeta");
        const auto run = m_shell.run("export sorted.kindred --xmp lightroom");
        VERIFY_HAS(run.err, "1.xmp was left as it is");
        QCOMPARE(run.status, 1);
        QCOMPARE(m_shell.read("pool/marked/1.xmp"), "<x:xmpmeta");
        QCOMPARE(xmpValue("pool/marked/2.xmp", "Xmp.dc.subject"), "R&D <1>");
        QCOMPARE(m_shell.run("export sorted.kindred --xmp other").status, 2);
    }

    void copiesCanKeepTheirSubfolders()
    {
        QCOMPARE(
            m_shell.run("export sorted.kindred --copy copies --keep-folders --images all").status,
            0);
        QCOMPARE(m_shell.read("copies/R&D %3C1%3E/marked/1.png"),
                 m_shell.read("pool/marked/1.png"));
        QCOMPARE(m_shell.read("copies/none/plain/20.png"), m_shell.read("pool/plain/20.png"));
    }

    void withoutPicksTheDetectionsAreTheScores()
    {
        const auto run = m_shell.runTiny("find pool --detections md.json --out start.csv --json");
        QVERIFY2(run.status == 0, qPrintable(run.err));
        COMPARE_NEAR(m_shell.scores("start.csv")["marked/4.png"], 0.7, 1e-6);
        QCOMPARE(run.json["flagged"], 10);
        VERIFY_HAS(run.err, "broken.jpg");
        VERIFY_HAS(run.err, "no result for 1 image");

        m_shell.write("pixels.json", detections().replace("0.125", "20"));
        VERIFY_HAS(m_shell.runTiny("find pool --detections pixels.json").err,
                   "as shares of the image");
        VERIFY_HAS(m_shell.runTiny("find pool --positives md.json").err, "Pass it as --detections");
    }

    void detectionsAreThePicksBoxes()
    {
        QCOMPARE(m_shell.run(QString(kSort) + "--out without.csv").status, 0);
        QCOMPARE(m_shell
                     .run(QString(kSort) +
                          "--detections md.json --out with.csv --megadetector recognitions.json")
                     .status,
                 0);
        QVERIFY(m_shell.scores("with.csv") != m_shell.scores("without.csv"));
        const QJsonValue detection = entryOf("marked/7.png")["detections"][0];
        QCOMPARE(detection["conf"], 0.55);
        COMPARE_NEAR(detection["bbox"][0].toDouble(), boxAround(7)[0].toDouble(), 1e-4);
        QCOMPARE(detection["classifications"][0][0], "1");
        QCOMPARE(entryOf("plain/20.png")["detections"], QJsonArray());
        QCOMPARE(entryOf("plain/49.png")["failure"], "Failure inference");
    }

    void withoutDetectionsTheHeatMapGivesTheBox()
    {
        QCOMPARE(m_shell.run("export sorted.kindred --megadetector recognitions.json").status, 0);
        for (int number = 3; number < 10; ++number) {
            const QJsonValue box =
                entryOf(QString("marked/%1.png").arg(number))["detections"][0]["bbox"];
            const QRectF found(box[0].toDouble(), box[1].toDouble(), box[2].toDouble(),
                               box[3].toDouble());
            QVERIFY(found.contains(markOf(number)) && found.width() < 0.5);
        }
        QCOMPARE(m_shell.runTiny("find pool --detections recognitions.json").status, 0);
    }

    void theirOwnReadersTakeTheExports()
    {
        LONG_FORM_ONLY();
        QCOMPARE(
            m_shell
                .run("export sorted.kindred --megadetector recognitions.json --fiftyone fiftyone")
                .status,
            0);
        const auto read = m_shell.readWith("read_handover.py", {});
        QVERIFY2(read.status == 0 && !read.json.isEmpty(), qPrintable(read.out + read.err));
        QCOMPARE(read.json["errors"], QJsonArray());
        QCOMPARE(read.json["warnings"], QJsonArray());
        QCOMPARE(read.json["classes"]["20.png"], "none");
        QCOMPARE(read.json["classes"]["5.png"], "R&D <1>");
        QCOMPARE(read.json["boxes"]["5.png"][0][0], "R&D <1>");
        COMPARE_NEAR(read.json["boxes"]["5.png"][0][1].toDouble(),
                     entryOf("marked/5.png")["detections"][0]["bbox"][0].toDouble(), 1e-4);
    }
};

KINDRED_SUITE(HandoverTest)

} // namespace kindred::test

#include "handovertest.moc"
