#include "support/desk.h"
#include "support/files.h"
#include "support/suite.h"

#include "ui/charts/chart.h"

#include <QAbstractItemModelTester>
#include <QPlainTextEdit>
#include <QSlider>

namespace kindred::test {

/// Drives the real window with keys and the mouse.
class WindowTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    static Project onDisk(Desk& desk)
    {
        return Project::open(desk.workspace().project().path()).value();
    }

    /// Opens the pool and picks five bags.
    void prepare(Desk& desk) const
    {
        desk.drop(m_pool);
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(m_pool + "/Bag/0.png");
        for (int i = 0; i < 5; ++i) {
            Desk::press(Qt::Key_P);
        }
    }

    Scratch m_folder;
    QString m_pool = m_folder.copySample("pool", {"Bag", "Sneaker", "Trouser"}, 20);
    QString m_broken = m_folder.write("pool/<b>broken.jpg", "no image");

private Q_SLOTS:
    void fromAnEmptyWindowToARanking()
    {
        Desk desk;
        const QAbstractItemModelTester tester(desk.gallery().model());
        QVERIFY(desk.find("sample").isVisible());
        prepare(desk);
        VERIFY_HAS(desk.window().windowTitle(), "Kindred");
        QCOMPARE(desk.shown().size(), 61);
        QCOMPARE(desk.text("status"), "60 images ready");
        QTRY_VERIFY(desk.gallery().thumbnails().find(ItemId::of(m_pool + "/Bag/0.png")) != nullptr);

        QCOMPARE(onDisk(desk).labels(TaskId::FirstConcept).value().size(), 5);
        desk.clickImage(m_pool + "/Trouser/0.png");
        desk.clickImage(m_pool + "/Trouser/5.png", kCtrl);
        Desk::press(Qt::Key_P);
        QCOMPARE(onDisk(desk).labels(TaskId::FirstConcept).value().size(), 7);
        Desk::press(Qt::Key_Z, kCtrl);
        QCOMPARE(onDisk(desk).labels(TaskId::FirstConcept).value().size(), 5);

        desk.type("prior", "1 in 3");
        desk.clickTool("run");
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.text("banner"), "");
        QCOMPARE(onDisk(desk).runs().value().size(), 1);
        QVERIFY(desk.gallery().hasFocus());
        QCOMPARE(desk.shown().size(), 55);
        QCOMPARE_GE(desk.shown().first(15).filter("/Bag/").size(), 14);
        VERIFY_HAS(desk.shown().first(), desk.text("inspectorName"));
        QCOMPARE(desk.find<Chart>("lossPlot").data().lines.size(), 4);
        COMPARE_NEAR(desk.find<Chart>("ratePlot").data().lines.first().y.last(), 33.3, 0.1);
        QCOMPARE(
            std::ranges::fold_left(desk.find<Chart>("scorePlot").data().bars, 0.0, std::plus()),
            60.0);

        QCOMPARE(desk.find<Chart>("rocPlot").data().title, "ROC, estimated");
        desk.clickFolder("Bag", 3);
        QCOMPARE(desk.find<Chart>("rocPlot").data().title, "ROC, measured");
        VERIFY_HAS(desk.text("runResult"), "Measured");

        QCOMPARE(desk.text("thresholdCount"), "15 suggestions above, and 5 picks");
        QTest::keyClick(&desk.find<QSlider>("threshold"), Qt::Key_Home);
        QCOMPARE(desk.text("thresholdCount"), "55 suggestions above, and 5 picks");
        desk.exportTo("Scores", m_folder.path("scores"));
        QCOMPARE(m_folder.read("scores.csv").count(",1,ok,"), 60);

        const QString untitled = desk.workspace().project().path();
        Desk::chooseFile(Qt::Key_S, kCtrl | Qt::ShiftModifier, m_folder.path("bags"));
        QVERIFY(!QFile::exists(untitled));

        Desk later;
        later.drop(m_folder.path("bags.kindred"));
        QVERIFY(later.waitUntilIdle());
        QCOMPARE(later.shown(), desk.shown());
        QCOMPARE(later.text("thresholdCount"), desk.text("thresholdCount"));
        QCOMPARE(later.find<Chart>("rocPlot").data().title, "ROC, measured");
        QVERIFY(later.gallery().hasFocus());
    }

    void plotsAreLiveAndStopKeepsTheModel()
    {
        Desk desk;
        prepare(desk);
        desk.click("advanced");
        desk.type("steps", "100000");
        Desk::press(Qt::Key_R, kCtrl);
        QTRY_VERIFY(!desk.find<Chart>("lossPlot").data().lines.isEmpty());
        desk.clickImage(m_pool + "/Bag/9.png");
        Desk::press(Qt::Key_P);
        QCOMPARE(onDisk(desk).labels(TaskId::FirstConcept).value().size(), 6);
        QVERIFY(desk.workspace().session().runs().running());

        desk.clickTool("stop");
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("caution"), "stopped");
        QCOMPARE(onDisk(desk).runs().value().first().pickCount, 5);
        // The label made meanwhile starts no retrain, which would undo the stop.
        QCOMPARE(desk.workspace().session().runs().shown()->training.ending, Ending::Stopped);
        VERIFY_HAS(desk.shown().first(), "/Bag/");
    }

    void foldersComeAndGoAndPicksStay()
    {
        Desk desk;
        prepare(desk);
        desk.clickFolder("Sneaker", 0);
        QCOMPARE(desk.shown().size(), 20);
        desk.drop(m_folder.copySample("more", {"Coat"}, 3));
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.shown().size(), 64);

        desk.clickFolder("Bag", 0);
        desk.find("sources").actions().at(1)->trigger();
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.shown().size(), 3);
        desk.drop(m_pool + "/Bag/9.png");
        Desk::press(Qt::Key_2, kCtrl);
        QCOMPARE(desk.shown().size(), 6);
        VERIFY_HAS(desk.text("inspectorFacts"), "outside the pool");
        Desk::press(Qt::Key_U);
        QCOMPARE(desk.shown().size(), 5);
        Desk::press(Qt::Key_R, kCtrl);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.shown().filter("/Coat/").size(), 3);
    }

    void mistakesAreNamedAndLoseNothing()
    {
        Desk desk;
        m_folder.write("empty/notes.txt", "");
        desk.drop(m_folder.path("empty"));
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("banner"), "holds no image files");
        desk.clickTool("run");
        VERIFY_HAS(desk.text("banner"), "Pick at least one");

        prepare(desk);
        desk.type("prior", "150%");
        desk.clickTool("run");
        VERIFY_HAS(desk.text("banner"), "between 0 and 1");
        QVERIFY(!desk.workspace().session().runs().running());
        desk.drop(m_folder.write("foreign.kindred", QByteArray(2000, 'x')));
        VERIFY_HAS(desk.text("banner"), "foreign.kindred");
        QCOMPARE(desk.workspace().session().book().picks().size(), 5);

        VERIFY_HAS(desk.gallery().model()->index(0, 0).data(Qt::ToolTipRole).toString(),
                   "&lt;b&gt;broken");
        QTest::mouseClick(&desk.find("skipped"), Qt::LeftButton);
        VERIFY_HAS(desk.window().findChild<QPlainTextEdit*>()->toPlainText(),
                   m_broken + "\n    not an image");
    }

    void theSampleOpensReadyToRun()
    {
        Desk desk;
        QTest::mouseClick(&desk.find("sample"), Qt::LeftButton);
        QTRY_COMPARE(desk.shown().size(), 2000);
        QCOMPARE(desk.workspace().session().book().picks().size(), 20);
        QTRY_COMPARE(desk.workspace().session().truth().keys(Label::Positive).size(), 200);
    }
};

KINDRED_SUITE(WindowTest)

} // namespace kindred::test

#include "windowtest.moc"
