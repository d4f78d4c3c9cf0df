#include "support/desk.h"
#include "support/files.h"
#include "support/suite.h"

#include "results/measures.h"
#include "results/notes.h"
#include "ui/charts/chart.h"
#include "ui/gallery/gallerypage.h"

#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QTabBar>
#include <QToolButton>

namespace kindred::test {

/// The way through a job: its stages, the answer, the next step, the check and the plots.
class PathTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    static QString next(const Desk& desk)
    {
        const auto& button = desk.find<QPushButton>("next");
        return button.isHidden() ? QString() : button.text();
    }

    static void takeNext(Desk& desk)
    {
        Desk::press(Qt::Key_Return, kCtrl);
        QVERIFY(desk.waitUntilIdle());
    }

    static View tabOf(Desk& desk) { return desk.window().findChild<GalleryPage*>()->tab(); }

    /// Answers by whether the path holds `wanted`. No image may come up that has an answer.
    static void answer(Desk& desk, const QString& wanted, int count)
    {
        for (int i = 0; i < count; ++i) {
            QCOMPARE(desk.workspace().session().book().labelOf(ItemId::of(desk.current())),
                     Label::None);
            Desk::press(desk.current().contains(wanted) ? Qt::Key_P : Qt::Key_X);
        }
        QVERIFY(desk.waitUntilIdle());
    }

    void pickTrousers(Desk& desk) const
    {
        desk.drop(m_pool);
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(m_pool + "/Trouser/0.png");
        answer(desk, "/Trouser/", 6);
    }

    Scratch m_folder;
    QString m_pool = m_folder.copySample("pool", {"Bag", "Coat", "Sneaker", "Trouser"}, 60);

private Q_SLOTS:
    void theNextStepLeadsFromPicksToAnExport()
    {
        Desk desk;
        pickTrousers(desk);
        QVERIFY(desk.find<QToolButton>("stage1").isChecked());
        VERIFY_HAS(desk.text("headline"), "images like your picks");
        VERIFY_HAS(next(desk), "Review the suggestions");
        takeNext(desk);
        QVERIFY(desk.find<QToolButton>("stage2").isChecked());
        answer(desk, "/Trouser/", 10);
        VERIFY_HAS(next(desk), "Answer the unsure ones");
        takeNext(desk);
        for (int turn = 0; turn < 8 && next(desk).isEmpty(); ++turn) {
            answer(desk, "/Trouser/", 10);
        }
        VERIFY_HAS(desk.text("advice"), "More labeling has stopped helping");

        for (int turn = 0; turn < 12 && tabOf(desk) != View::Audit; ++turn) {
            next(desk).isEmpty() ? answer(desk, "/Trouser/", 4) : takeNext(desk);
        }
        QVERIFY(desk.find<QToolButton>("stage3").isChecked());
        answer(desk, "/Trouser/", static_cast<int>(desk.shown().size()));
        const Runs& runs = desk.workspace().session().runs();
        const qint64 found =
            countPredicted(*runs.shown(), desk.workspace().session().book().labels());
        COMPARE_NEAR(found, 60, 2);
        VERIFY_HAS(desk.text("headline"), QString("Found %1 images.").arg(found));
        VERIFY_HAS(next(desk), "Export");
    }

    void theCheckNeverAsksTwice()
    {
        Desk desk;
        pickTrousers(desk);
        Desk::press(Qt::Key_7, kCtrl);
        desk.click("draw");
        // Most of these are among the audit's images too.
        Desk::press(Qt::Key_6, kCtrl);
        answer(desk, "/Trouser/", 30);
        Desk::press(Qt::Key_C);
        QCOMPARE(tabOf(desk), View::Audit);
        const Labels labels = desk.workspace().session().book().labels();
        const auto open = std::ranges::count_if(
            desk.gallery().images().items(), [&](ItemId item) { return !labels.contains(item); });
        QCOMPARE_LT(open, 145);
        answer(desk, "/Trouser/", static_cast<int>(open));
        QCOMPARE(desk.workspace().session().auditor().answered(), 150);
    }

    void driftOpensItsPlotsAndHasACheck()
    {
        m_folder.writeMixed("all/ref", 0, 100);
        m_folder.writeMixed("all/new/day", 120, 50);
        m_folder.writeMixed("all/new/night", 200, 25, 0.3);
        Desk desk;
        desk.drop(m_folder.path("all"));
        Desk::press(Qt::Key_F8);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(next(desk), "");
        desk.find("sources").setFocus();
        Desk::press(Qt::Key_End);
        Desk::press(Qt::Key_Space);
        takeNext(desk);
        for (const char* plot : {"ratePlot", "entropyPlot", "rocPlot"}) {
            QVERIFY2(desk.find(plot).isVisible() && desk.find(plot).height() >= 200, plot);
        }
        VERIFY_HAS(desk.find<Chart>("ratePlot").data().reading, "for shifted, and expects");
        QVERIFY(!desk.find("bankPlot").isVisible());
        Desk::press(Qt::Key_P);
        QVERIFY(!desk.find("ratePlot").isVisible());
        QCOMPARE(desk.find<QTabBar>("views").tabText(std::to_underlying(View::Positives)),
                 "Marked  1");

        Desk::press(Qt::Key_8, kCtrl);
        QVERIFY(!desk.shown().isEmpty());
        takeNext(desk);
        QCOMPARE(desk.shown().size(), 74);
        answer(desk, "/night/", 74);
        VERIFY_HAS(desk.text("advice"), "it flags 25 images. All are right, and none is missed.");
        desk.exportTo("Report", m_folder.path("drift.html"));
        VERIFY_HAS(m_folder.read("drift.html"), "A person checked 74 images");
    }

    void notesThatMatterComeFirst()
    {
        Run run;
        run.warn("duplicates", QString("Three are copies."));
        run.warn("partial", QString("More are to come."));
        run.warn("one_folder", QString("One folder."));
        run.warn("collapsed", QString("It collapsed."));
        const QList<Note> notes = notesOf(run);
        QCOMPARE(notes.size(), 3);
        QCOMPARE((QStringList{notes[0].text, notes[1].text, notes[2].text}),
                 (QStringList{"It collapsed.", "One folder.", "Three are copies."}));
        QVERIFY(notes[1].serious && !notes[2].serious);
    }

    void theDeviceIsChosenInTheStatusBar()
    {
        const Desk desk;
        const auto& button = desk.find<QToolButton>("device");
        QTest::keyClick(button.menu(), Qt::Key_G);
        const bool hasGpu = chooseDevice("cuda").has_value();
        QCOMPARE(desk.text("banner").isEmpty(), hasGpu);
        QCOMPARE(button.text().contains("CPU"), !hasGpu);
        QTest::keyClick(button.menu(), Qt::Key_C);
        QCOMPARE(QSettings().value("device"), "cpu");
        VERIFY_HAS(button.text(), "CPU");
    }
};

KINDRED_SUITE(PathTest)

} // namespace kindred::test

#include "pathtest.moc"
