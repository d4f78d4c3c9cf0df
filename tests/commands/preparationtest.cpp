#include "support/desk.h"
#include "support/pictures.h"
#include "support/shell.h"
#include "support/suite.h"

#include "dataset/decoding/decoder.h"
#include "dataset/rangesurvey.h"
#include "platform/locations.h"

#include <QDialog>
#include <QLabel>

namespace kindred::test {

/// The crop and the value range, in the commands and the window.
class PreparationTest : public QObject {
    Q_OBJECT

    /// Sample images from number `first` on, each as `encode` saves it.
    static QString write(const Scratch& scratch, const QString& folder, int first, int count,
                         const std::function<QByteArray(QImage, int)>& encode)
    {
        const auto files = QDir(installedPath("drift-sample/reference"))
                               .entryInfoList({"*.png"}, QDir::Files, QDir::Name);
        for (int i = first; i < first + count; ++i) {
            scratch.write(
                folder + QString("/%1.png").arg(i),
                encode(QImage(files.at(i).filePath()).convertToFormat(QImage::Format_Grayscale8),
                       i));
        }
        return scratch.path(folder);
    }

    /// With `white` for 255.
    static auto wide(double white)
    {
        return [white](const QImage& image, int) { return savedWide(image, ".png", white / 255); };
    }

    /// The lowest quarter holds a bar code of the number, or is blank.
    static auto bannered(bool stamped)
    {
        return [stamped](QImage image, int number) {
            for (int i = 21 * 28; i < 28 * 28; ++i) {
                image.scanLine(i / 28)[i % 28] = stamped && (i + number) % 5 < 3 ? 255 : 0;
            }
            return saved(image, ".png");
        };
    }

private Q_SLOTS:
    void cropsAsPeopleTypeThem()
    {
        for (const char* text : {"top=5%,bottom=12.5%", "Top 5 %, bottom 12,5%",
                                 "bottom: 1/8; top=0,05", "top=0.05 bottom=0.125"}) {
            QCOMPARE(Crop::parse(text).value().text(), "top=5%,bottom=12.5%");
        }
        for (const char* text : {"", "8%", "bottom=60", "bottom=60px", "middle=5%", "bottom=-1%"}) {
            VERIFY_FAILS(Crop::parse(text), "such as");
        }
        VERIFY_FAILS(Crop::parse("left=40%,right=40%"), "a quarter");
        const RgbImage image{3, 2, {1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6}};
        QCOMPARE((Crop{.top = 0.5, .right = 0.1}.cut(image).pixels),
                 (std::vector<std::uint8_t>{4, 4, 4, 5, 5, 5}));
    }

    void rangesAndBandsAsPeopleTypeThem()
    {
        for (const char* text : {"-25:0.5", "-25 to 0,5", "−25..0.5", " -25 : .5"}) {
            QCOMPARE(ValueRange::parse(text).value()->text(), "-25:0.5");
        }
        QCOMPARE(ValueRange::parse("51,200:52,200").value()->text(), "51200:52200");
        QCOMPARE(ValueRange::parse("4095").value()->text(), "0:4095");
        for (const char* text : {"5:5", "0:-25", "0:1:2", "low:high", "0:inf"}) {
            VERIFY_FAILS(ValueRange::parse(text), "such as");
        }
        QCOMPARE(parseBands("4, 3;2").value(), (QList{4, 3, 2}));
        for (const char* text : {"0", "1,2,3,4", "red"}) {
            VERIFY_FAILS(parseBands(text), "such as");
        }
    }

    void theValueRangeSuitsMostFiles()
    {
        const auto survey = [](const QStringList& paths, const Rendering& recorded = {}) {
            return surveyRange(FileSample(ItemId::ofEach(paths)), recorded, {}).value();
        };
        const Scratch folder;
        QStringList paths{folder.write("plain.png", saved(scene(), ".png"))};
        QVERIFY(!survey(paths).range);
        QImage hot = scene().convertToFormat(QImage::Format_Grayscale16);
        hot.fill(QColor::fromRgba64(3000, 3000, 3000));
        reinterpret_cast<quint16*>(hot.bits())[0] = 65'535;
        paths << folder.write("hot.png", saved(hot, ".png"))
              << folder.write("counts.tif", savedWide(scene(), ".tif", 16, true));
        for (int i = 0; i < 10; ++i) {
            paths << folder.write(QString("%1.tif").arg(i), savedWide(scene(), ".tif", 16 - i));
        }
        QCOMPARE(survey(paths).warnings, QStringList());
        paths << folder.write("full.png", savedWide(scene(), ".png", 257));
        const RangeSurvey levels = survey(paths);
        QCOMPARE(levels.range->text(), "0:4095");
        VERIFY_HAS(
            levels.warnings.join(""),
            "1 of the 13 files of more than 8 bits that were checked would be clipped, such as " +
                paths.last());
        VERIFY_HAS(survey(paths, {ValueRange{0, 65'535}}).warnings.join(""), "12 of the 13");
        for (const char* name : {"0.tif", "counts.tif"}) {
            QCOMPARE_LT(
                differenceOf(toQImage(decodeFile(folder.path(name), 320, {levels.range}).value()),
                             scene()),
                1);
        }
    }

    void twelveBitsScoreAsEightDoAndExposureStillShows()
    {
        const Shell shell;
        const auto narrow = [](const QImage& image, int) { return saved(image, ".png"); };
        write(shell, "8/trusted", 0, 60, narrow);
        write(shell, "8/tonight", 60, 60, narrow);
        write(shell, "12/trusted", 0, 60, wide(4095));
        write(shell, "12/tonight", 60, 60, wide(4095));
        write(shell, "12/dim", 120, 60, wide(900));
        QVERIFY(shell.runTiny("embed 8/tonight --out 8.npy --json").json["white"].isNull());
        QCOMPARE(shell.runTiny("embed 12/tonight --out 12.npy --json").json["white"], 4095);
        QCOMPARE(shell.read("12.npy"), shell.read("8.npy"));
        QCOMPARE(shell.runTiny("embed 12/tonight --white 65535 --json").json["embedded"], 60);
        QCOMPARE(shell.runTiny("embed 8/tonight --white 1023 --json").json["embedded"], 0);

        const auto same = shell.run(
            "drift 12/tonight --reference 12/trusted --json --model m --project p.kindred");
        QCOMPARE(same.json["drift"], false);
        // By itself this batch would pass for 10 bits, and be stretched to look like the reference.
        for (const auto& dim : {shell.run("score m 12/dim --json"),
                                shell.run("drift 12/dim --reference 12/trusted --json")}) {
            QCOMPARE(dim.json["white"], 4095);
            QCOMPARE(dim.json["drift"], true);
        }
        QCOMPARE(shell.runTiny("find 12/dim --positives 12/dim/120.png --project p.kindred --json")
                     .json["white"],
                 4095);
    }

    void aCropRemovesABanner()
    {
        const Shell shell;
        write(shell, "trusted", 0, 60, bannered(false));
        write(shell, "stamped", 60, 60, bannered(true));
        write(shell, "blank", 60, 60, bannered(false));
        QCOMPARE(shell.runTiny("drift stamped --reference trusted --json").json["drift"], true);
        const auto cropped =
            shell.runTiny("drift stamped --reference trusted --crop bottom=25% --json --model m "
                          "--report r.html --project p.kindred --out run.csv");
        QCOMPARE(cropped.json["drift"], false);
        VERIFY_HAS(shell.read("r.html"), "--crop 'bottom=25%'");
        QCOMPARE(shell.run("score m blank --out blank.csv").status, 0);
        for (const auto& [path, score] : shell.scores("run.csv").asKeyValueRange()) {
            COMPARE_NEAR(shell.scores("blank.csv").value(path, -1), score, 1e-4);
        }
        QCOMPARE(shell.runTiny("drift stamped --reference trusted --project p.kindred --json")
                     .json["crop"],
                 cropped.json["crop"]);
        shell.write("m/model.json",
                    shell.read("m/model.json").replace("\"bottom\": 0.25", "\"bottom\": 0"));
        VERIFY_HAS(shell.run("score m blank").err, "its \"crop\" is not");

        QCOMPARE(shell.run("preview stamped/60.png --crop bottom=25% --out seen.png").status, 0);
        QCOMPARE_LT(differenceOf(QImage(shell.path("seen.png")),
                                 QImage(shell.path("stamped/60.png"))
                                     .copy(0, 0, 28, 21)
                                     .scaled(224, 224, {}, Qt::SmoothTransformation)),
                    6);
        QCOMPARE(shell.run("preview stamped/60.png --out stamped/60.png").status, 2);
    }

    void theWindowRecordsBothAndShowsThem()
    {
        const Scratch folder;
        for (int i = 0; i < 4; ++i) {
            folder.write(QString("pool/%1.tif").arg(i),
                         savedWide(scene(), ".tif", 4095.0 / 255 - i));
        }
        Desk desk;
        desk.drop(folder.path("pool"));
        VERIFY_OK(desk.workspace().session().setSettings({.encoder = {tinyEncoder()}}));
        QVERIFY(desk.waitUntilIdle());
        const auto thumbnail = [&] {
            const auto* picture =
                desk.gallery().thumbnails().find(ItemId::of(folder.path("pool/0.tif")));
            return picture == nullptr
                       ? QImage()
                       : picture->image.scaled(128, 96, {}, Qt::SmoothTransformation);
        };
        QTRY_VERIFY(
            differenceOf(thumbnail(), scene().scaled(128, 96, {}, Qt::SmoothTransformation)) < 3);

        desk.clickImage(folder.path("pool/0.tif"));
        double gap = 255;
        Desk::answerDialog(
            [] { Desk::press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier); },
            [&](QDialog& dialog) {
                const QImage seen = dialog.findChild<QLabel*>("seenImage")->pixmap().toImage();
                gap = differenceOf(
                    seen,
                    scene().copy(0, 0, 320, 120).scaled(seen.size(), {}, Qt::SmoothTransformation));
                if (gap < 3) {
                    QTest::keyClick(&dialog, Qt::Key_Return);
                } else if (!desk.workspace().busy() &&
                           dialog.findChild<QWidget*>("cropBottom")->property("value") != 50.0) {
                    Desk::typeInto(dialog, "cropBottom", "50");
                }
            });
        QCOMPARE_LT(gap, 3);
        QVERIFY(desk.waitUntilIdle());
        const Preparation expected{{.bottom = 0.5}, {ValueRange{0, 4095}}};
        QVERIFY(desk.workspace().project().pool().soFar()->source->encoder()->preparation ==
                expected);
        QVERIFY(Project::open(desk.workspace().project().path())->preparation() == expected);
        Desk::press(Qt::Key_F8);
        QVERIFY(desk.workspace().session().settings().encoder.preparation == expected);
    }
};

KINDRED_SUITE(PreparationTest)

} // namespace kindred::test

#include "preparationtest.moc"
