#include "support/desk.h"
#include "support/pictures.h"
#include "support/shell.h"
#include "support/suite.h"

#include "dataset/containers/container.h"
#include "dataset/decoding/blankness.h"
#include "dataset/decoding/decoder.h"
#include "platform/locations.h"
#include "results/events.h"
#include "session/thumbnails.h"
#include "ui/charts/chart.h"
#include "ui/gallery/largeview.h"
#include "ui/widgets/picturerow.h"

#include <QAbstractItemView>
#include <QJsonArray>
#include <QJsonDocument>

#include <random>

namespace kindred::test {

/// Clips and stacks, whose frames and pages are images like any other, and the events that they
/// make.
class VideoTest : public QObject {
    Q_OBJECT

    void ffmpeg(const QString& line) const
    {
        const auto made =
            m_shell.start(ffmpegProgram("ffmpeg"), QProcess::splitCommand("-v error -y " + line));
        QVERIFY2(made.status == 0, qPrintable(made.err));
    }

    /// Five seconds, each of which shows another sample image of that class.
    void writeClip(const QString& name, const QString& kind, int first, const QString& time) const
    {
        ffmpeg(QString("-framerate 1 -start_number %1 -i stills/%2/%d.png -t 5 -vf "
                       "scale=64:64,format=yuv420p -r 10 -metadata creation_time=%3Z %4")
                   .arg(first)
                   .arg(kind, time, name));
    }

    QStringList suffixesOf(const QString& name) const
    {
        return pathsAt(m_shell.path(name)).replaceInStrings(m_shell.path(name), "");
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.copySample("stills", {"Bag", "Trouser"}, 20);
        m_shell.write("pool/north/notes.txt", "");
        m_shell.write("pool/south/notes.txt", "");
        for (int clip = 0; clip < 3; ++clip) {
            writeClip(QString("pool/north/%1.mp4").arg(clip), "Bag", 5 * clip,
                      QString("2024-05-0%1T21:00:00").arg(1 + clip));
            writeClip(QString("pool/south/%1.MKV").arg(clip), "Trouser", 5 * clip,
                      QString("2024-05-0%1T06:00:00").arg(1 + clip));
        }
    }

    void aFrameComesEachSecondUnlessItAddsNothing()
    {
        QCOMPARE(suffixesOf("pool/north/0.mp4"),
                 (QStringList{"#t=0", "#t=1", "#t=2", "#t=3", "#t=4"}));
        ffmpeg("-f lavfi -i smptebars=s=64x64:r=10:d=20 still.avi");
        QCOMPARE(suffixesOf("still.avi"), QStringList{"#t=0"});
        ffmpeg("-f lavfi -i color=0x202020:s=128x64:r=1:d=4 -vf "
               "\"geq=lum='32+5*eq(floor(X/16),N)*eq(floor(Y/16),2)':cb=128\" -c:v ffv1 dim.mkv");
        QCOMPARE(suffixesOf("dim.mkv").size(), 4);
        ffmpeg("-framerate 1 -i stills/Bag/%d.png -frames:v 4 -vf settb=1/1000,setpts=N*N*1500 "
               "-fps_mode passthrough -enc_time_base 1/1000 uneven.mkv");
        QCOMPARE(suffixesOf("uneven.mkv"), (QStringList{"#t=0", "#t=1.5", "#t=6", "#t=13.5"}));
        QCOMPARE(pathsAt(m_shell.path("uneven.mkv#t=7.25")),
                 QStringList{m_shell.path("uneven.mkv#t=6")});
    }

    void aTurnedClipStandsUpright()
    {
        m_shell.write("sideways.png", saved(scene().transformed(QTransform().rotate(90)), ".png"));
        ffmpeg("-i sideways.png -pix_fmt yuv420p sideways.mp4");
        ffmpeg("-display_rotation 90 -i sideways.mp4 -c copy turned.mp4");
        const auto frame = decodeFile(m_shell.path("turned.mp4#t=0"), 320, {});
        VERIFY_OK(frame);
        QCOMPARE_LT(differenceOf(toQImage(*frame), scene()), 4);
    }

    void damagedClipsAndPlaylistsAreSkippedWithTheirReason()
    {
        m_shell.copySample("mixed", {"Bag"}, 12);
        m_shell.write("mixed/cut.mp4", m_shell.read("pool/north/0.mp4").first(900));
        m_shell.write("mixed/empty.mov", "");
        const QByteArray whole = m_shell.read("pool/south/0.MKV");
        m_shell.write("mixed/cut.mkv", whole.first(whole.size() * 4 / 5));
        m_shell.write("mixed/real.mp4", m_shell.read("pool/north/0.mp4"));
        m_shell.write("mixed/list.avi", "ffconcat version 1.0\nfile real.mp4\n");
        m_shell.write("mixed/stream.mp4", "#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXT-X-MEDIA-SEQUENCE:"
                                          "0\n#EXTINF:5,\nreal.mp4\n#EXT-X-ENDLIST\n");
        const auto run = m_shell.runTiny("embed mixed --json");
        QCOMPARE(run.json["scored"], 17);
        QCOMPARE(run.json["skipped"], 5);
        VERIFY_HAS(run.err, "cut.mp4: damaged");
        VERIFY_HAS(run.err, "list.avi: it is a playlist");
    }

    void framesAreListedScoredAndExported()
    {
        m_shell.write("picks.txt", "north/0.mp4\nnorth/1.mp4#t=2\n");
        const auto run = m_shell.run(
            "find pool --positives picks.txt --prior 0.5 --out scores.csv --events events.csv "
            " --megadetector md.json --project p.kindred --json");
        QVERIFY2(run.status == 0, qPrintable(run.err));
        QCOMPARE(run.json["picks"], 6);
        QCOMPARE(m_shell.scores("scores.csv").size(), 30);
        QCOMPARE_GE(m_shell.predictedIn("scores.csv").filter("north/").size(), 13);
        QCOMPARE(m_shell.run("export p.kindred --copy copies").status, 0);
        QCOMPARE(QImage(m_shell.path("copies/wanted/1-t2.jpg")).size(), QSize(64, 64));

        const auto events = m_shell.records("events.csv");
        QCOMPARE(events.size(), 6);
        QCOMPARE(QStringList(
                     {events[1]["group"], events[1]["start"], events[1]["end"], events[1]["hits"]}),
                 QStringList({"north/0.mp4", "2024-05-01T21:00:00", "2024-05-01T21:00:04", "5"}));
        const QJsonValue clip = QJsonDocument::fromJson(m_shell.read("md.json"))["images"][0];
        QCOMPARE(clip["file"], "north/0.mp4");
        QCOMPARE(clip["frames_processed"], (QJsonArray{0, 10, 20, 30, 40}));
        QCOMPARE(m_shell.run("find pool --detections md.json --out again.csv").status, 0);
        QCOMPARE_GT(m_shell.scores("again.csv")["north/1.mp4#t=2"], 0.99);
        QCOMPARE_LT(m_shell.scores("again.csv")["south/1.MKV#t=2"], 0.01);
    }

    void aLongPauseStartsANewEventWithinADay()
    {
        Run run;
        for (const qint64 minute : {360, 1260, 361, 390, 1261}) {
            run.images << RunImage{.item = ItemId::of(QString("/camera/%1.jpg").arg(minute)),
                                   .group = QString("Monday"),
                                   .taken = 60 * minute};
            run.logits << (minute == 360 ? -1.0F : static_cast<float>(minute));
        }
        const QList<Event> events = eventsOf(run, {}, {});
        QCOMPARE(events.size(), 2);
        QCOMPARE(timeText(events[0].start), "1970-01-01T06:01:00");
        QCOMPARE(timeText(events[0].end), "1970-01-01T06:30:00");
        QCOMPARE(run.images[events[1].best].item.fileName(), "1261.jpg");
        QCOMPARE(binsByHour(events)[21].events, QList<qsizetype>{1});
    }

    void aPageIsTheSameAsItsPictureAlone()
    {
        m_shell.write("stack.tif", savedWithPages(scene(), ".tif[compression=lzw]"));
        QCOMPARE(suffixesOf("stack.tif"), (QStringList{"#page=1", "#page=2"}));
        QImage inverted = scene();
        inverted.invertPixels();
        QCOMPARE(differenceOf(toQImage(*decodeFile(m_shell.path("stack.tif#page=2"), 320, {})),
                              inverted),
                 0);
        m_shell.write("copy.tif", *fragmentAsFile(m_shell.path("stack.tif#page=2")));
        QCOMPARE(suffixesOf("copy.tif"), QStringList{""});
        QCOMPARE(differenceOf(toQImage(*decodeFile(m_shell.path("copy.tif"), 320, {})), inverted),
                 0);
        QVERIFY(pathsAt(m_shell.path("stack.tif#page=3")).isEmpty());
    }

    void onlyNoiseMakesAPageBlank()
    {
        std::mt19937 random(1);
        const auto pageWith = [&](const std::function<double(int, int)>& signal) {
            std::normal_distribution<double> noise(1000, 10);
            QImage page(96, 64, QImage::Format_Grayscale16);
            for (int y = 0; y < page.height(); ++y) {
                auto* line = reinterpret_cast<quint16*>(page.scanLine(y));
                for (int x = 0; x < page.width(); ++x) {
                    line[x] = static_cast<quint16>(noise(random) + signal(x, y));
                }
            }
            return saved(page, ".png");
        };
        for (int draw = 0; draw < 20; ++draw) {
            QVERIFY(isBlank(pageWith([](int, int) { return 0; })));
        }
        QVERIFY(!isBlank(pageWith([](int x, int y) { return x == 9 && y == 9 ? 100 : 0; })));
        QVERIFY(!isBlank(pageWith([](int x, int y) { return x / 8 == 3 && y / 8 == 3 ? 12 : 0; })));
        QVERIFY(!isBlank(pageWith([](int x, int) { return x / 12.0; })));
        QImage flat(96, 64, QImage::Format_RGB32);
        flat.fill(Qt::darkCyan);
        QVERIFY(isBlank(saved(flat, ".png")));
    }

    void spacePlaysAClipAndAPlotFiltersTheGallery()
    {
        Desk desk;
        desk.drop(m_shell.path("pool"));
        QVERIFY(desk.waitUntilIdle());
        for (const QString frame : {"0.mp4#t=0", "1.mp4#t=1", "2.mp4#t=2"}) {
            desk.clickImage(m_shell.path("pool/north/" + frame));
            Desk::press(Qt::Key_P);
        }
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(m_shell.path("pool/north/0.mp4#t=2"));
        QTRY_VERIFY(desk.text("inspectorFacts").contains("Taken 2024-05-01 21:00:02"));
        Desk::press(Qt::Key_Space);
        const auto* large = desk.window().findChild<LargeView*>();
        QCOMPARE(large->timeline().size(), 5);
        QTRY_VERIFY(large->player().seconds() > 2.2);
        Desk::press(Qt::Key_Escape);
        QVERIFY(!large->player().isPlaying());

        Desk::press(Qt::Key_1, Qt::ControlModifier);
        QTRY_COMPARE(desk.shown().size(), 9);
        const QString top = desk.shown().filter("south/1.MKV").first();
        const Runs& runs = desk.workspace().session().runs();
        QCOMPARE(top, pathsOf(runs.ranked()).filter("south/1.MKV").first());
        desk.clickImage(top);
        Desk::press(Qt::Key_O);
        auto& strip = desk.find<PictureRow>("filmstrip");
        QTRY_COMPARE(strip.entries().size(), 5);
        QTest::mouseClick(&strip, Qt::LeftButton, {}, QPoint(100, 20));
        QCOMPARE(desk.current(), m_shell.path("pool/south/1.MKV#t=1"));
        desk.click("fold");

        Desk::press(Qt::Key_E);
        auto& hours = desk.find<Chart>("hourPlot");
        QTRY_COMPARE(hours.data().bars.value(21), 3);
        QTest::mouseClick(&hours, Qt::LeftButton, {}, hours.pointAt(21.5));
        QTRY_COMPARE(desk.shown().size(), 15);
        QCOMPARE(desk.shown().filter("/north/").size(), 15);
    }
};

KINDRED_SUITE(VideoTest)

} // namespace kindred::test

#include "videotest.moc"
