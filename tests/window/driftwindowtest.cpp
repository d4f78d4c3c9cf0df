#include "support/desk.h"
#include "support/files.h"
#include "support/suite.h"

#include "results/wording.h"
#include "session/queues.h"
#include "ui/charts/chart.h"
#include "ui/widgets/picturerow.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QSlider>
#include <QTableView>

namespace kindred::test {

/// Drives Drift in the real window with keys and the mouse.
class DriftWindowTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    static const Run& shownRun(Desk& desk) { return *desk.workspace().session().runs().shown(); }

    static void click(Desk& desk, const char* button)
    {
        QTest::mouseClick(&desk.find(button), Qt::LeftButton);
        QVERIFY(desk.waitUntilIdle());
    }

    /// Opens the images in Drift, and runs it against the folder "ref".
    void runDrift(Desk& desk) const
    {
        desk.drop(m_folder.path("all"));
        desk.clickTool("drift");
        QVERIFY(desk.waitUntilIdle());
        desk.clickTool("run");
        VERIFY_HAS(desk.text("banner"), "Choose a reference");
        desk.clickFolder("ref", 2);
        desk.clickTool("run");
        QVERIFY(desk.waitUntilIdle());
        QVERIFY2(desk.workspace().session().runs().shown() != nullptr,
                 qPrintable(desk.text("banner")));
    }

    /// The last side that the run's history gives the image.
    static Label sideOf(const Run& run, const QString& path)
    {
        const ImageIndex image(std::ranges::find(run.images, ItemId::of(path), &RunImage::item) -
                               run.images.begin());
        return run.history.joined(image).value_or(History::Entry()).side;
    }

    Scratch m_folder;

private Q_SLOTS:
    void initTestCase()
    {
        m_folder.writeMixed("all/ref", 0, 120);
        m_folder.writeMixed("all/new/day", 120, 80);
        m_folder.writeMixed("all/new/night", 200, 40, 0.3);
    }

    void runRewindVetoAndRerun()
    {
        Desk desk;
        const QAbstractItemModelTester tester(desk.gallery().model());
        runDrift(desk);
        VERIFY_HAS(desk.text("headline"), "Drift found");
        QCOMPARE_GE(desk.shown().filter("/night/").size(), 36);
        const Run first = shownRun(desk);
        auto& entropy = desk.find<Chart>("entropyPlot");
        QCOMPARE(entropy.data().stop, first.training.stop.step);
        QCOMPARE(desk.find<Chart>("bankPlot").data().lines.first().name, "shifted");
        QCOMPARE(desk.find<Chart>("ratePlot").data().title, "Shifted rate");

        QTest::qWait(50);
        QTest::mouseClick(&entropy, Qt::LeftButton, {}, entropy.pointAt(3));
        QCOMPARE(desk.find<QSlider>("round").value(), 3);
        Desk::press(Qt::Key_BracketLeft);
        VERIFY_HAS(desk.text("roundTitle"), "Round 2 of");
        QCOMPARE(entropy.data().cursor, 2);
        QCOMPARE(desk.shown().size(),
                 first.curve(kPositiveBank).values[2] - first.curve(kPositiveBank).values[1]);

        const QString vetoed = desk.shown().first();
        desk.clickImage(vetoed);
        VERIFY_HAS(desk.text("joined"), "Joined the shifted in round 2");
        const auto chain = desk.find<PictureRow>("chain").entries();
        QCOMPARE(chain.first().caption, "seed");
        QCOMPARE(chain.last().item.path(), vetoed);
        Desk::press(Qt::Key_V);
        click(desk, "runOn");

        const Run second = shownRun(desk);
        QCOMPARE(second.id, first.id + 1);
        QVERIFY(second.history.rounds().first(3) == first.history.rounds().first(3));
        QVERIFY(second.history.rounds()[3] != first.history.rounds()[3]);
        QCOMPARE(sideOf(first, vetoed), Label::Positive);
        QCOMPARE(sideOf(second, vetoed), Label::Vetoed);

        click(desk, "runOn");
        QCOMPARE(shownRun(desk).training.stop.step, second.training.stop.step + 1);
        QTest::keyClick(&desk.find("round"), Qt::Key_Home);
        QTest::keyClick(&desk.find("round"), Qt::Key_Right);
        click(desk, "stopHere");
        VERIFY_HAS(desk.text("runResult"), "Stopped after round 1");
        QCOMPARE(sideOf(shownRun(desk), vetoed), Label::Vetoed);

        Desk later;
        later.drop(desk.workspace().project().path());
        QVERIFY(later.waitUntilIdle());
        QCOMPARE(later.text("headline"), desk.text("headline"));
        QVERIFY(shownRun(later).history == shownRun(desk).history);

        // No key press can be timed to fall between two rounds.
        const std::stop_source stop;
        FileHashes hashes;
        const TaskSession& session = desk.workspace().session();
        const Run stopped =
            learn(session.readyRequest().value(), session.methods(), hashes, {stop.get_token()},
                  {.step = [&](const Run&) { stop.request_stop(); }})
                .value();
        QVERIFY(!stopped.model.empty());
        VERIFY_HAS(stopped.warnings.join(' '), "The scores are from round 0 of 8.");
        VERIFY_HAS(stopped.warnings.join(' '), "stopped before it had described the shift");
    }

    void aScoreOnTheClassifierBringsItsEncoder()
    {
        Desk desk;
        desk.drop(m_folder.writeMixed("few", 0, 2));
        QCOMPARE(desk.find<QComboBox>("method").findText("ViM"), -1);
        desk.clickTool("drift");
        const RunSettings& settings = desk.workspace().session().settings();
        desk.choose("method", "ViM");
        QCOMPARE(settings.method + ' ' + settings.encoder.name, "vim vit-b16");
        desk.choose("method", "S-PUNA");
        QCOMPARE(settings.method + ' ' + settings.encoder.name, "spuna vit-b16-block6");
    }

    void oddImagesComeFirstWhereEverythingHasShifted()
    {
        GallerySnapshot scene;
        scene.task = Task::Drift;
        scene.roots = {"/pool"};
        Run run;
        run.pickCount = 100;
        run.result.emplace<DriftResult>().verdict.answer = Verdict::Answer::Drift;
        run.driftResult().verdict.share.value = 0.9;
        for (int i = 0; i < 10; ++i) {
            run.images << RunImage{.item = ItemId::of(QString("/pool/%1.png").arg(i)),
                                   .pValue = i == 7 ? 0.01F : 0.3F};
            run.logits << static_cast<float>(10 - i);
        }
        scene.ranking = Ranking::of(run);
        QCOMPARE(pathsOf(suggestedQueue(scene).first(2)),
                 (QStringList{"/pool/7.png", "/pool/0.png"}));
        VERIFY_HAS(describeFewOdd(run), "Odd by themselves: 1 image.");
    }

    void aPersonsLabelIsNeverOverruled()
    {
        Desk desk;
        runDrift(desk);
        const QString surest = desk.shown().first();
        const QString clean = m_folder.path("all/new/day/120.png");
        Desk::press(Qt::Key_X);
        Desk::press(Qt::Key_1, kCtrl);
        desk.clickImage(clean);
        Desk::press(Qt::Key_P);
        desk.clickImage(m_folder.path("all/new/day/121.png"));
        Desk::press(Qt::Key_R);
        Desk::press(Qt::Key_R, kCtrl);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(shownRun(desk).pickCount, 121);
        QCOMPARE(sideOf(shownRun(desk), surest), Label::Negative);
        QCOMPARE(sideOf(shownRun(desk), clean), Label::Positive);
        QVERIFY(!desk.shown().contains(surest));
        desk.exportTo("Scores", m_folder.path("scores"));
        QCOMPARE(m_folder.read("scores.csv").count(",1,ok,1"), 1);
        QCOMPARE(m_folder.read("scores.csv").count(",0,ok,0"), 1);

        desk.clickTool("find");
        QVERIFY(desk.workspace().session().book().labels().isEmpty() &&
                desk.workspace().session().runs().shown() == nullptr);
    }

    void theStripAndTheGroupsLeadToTheirImages()
    {
        Desk desk;
        runDrift(desk);
        Desk::press(Qt::Key_5, kCtrl);
        VERIFY_HAS(desk.text("group"), "Darker");
        click(desk, "showGroup");
        QCOMPARE_GE(desk.shown().filter("/night/").size(), 30);

        Desk::press(Qt::Key_9, kCtrl);
        auto& strip = desk.find<QTableView>("strip");
        QCOMPARE(strip.model()->rowCount(), shownRun(desk).history.rounds().size());
        const QModelIndex cell = strip.model()->index(1, 1);
        strip.scrollTo(cell);
        QTest::mouseClick(strip.viewport(), Qt::LeftButton, {}, strip.visualRect(cell).center());
        VERIFY_HAS(desk.text("roundTitle"), "Round 1 of");
        VERIFY_HAS(desk.text("inspectorName"), cell.data().toString());
        Desk::press(Qt::Key_V);
        QCOMPARE(desk.workspace().session().book().labels().size(), 1);
        VERIFY_HAS(desk.workspace().session().book().labels().keys().first().path(),
                   cell.data().toString());
    }

    void distPuHasRoundsToo()
    {
        Desk desk;
        runDrift(desk);
        desk.choose("method", "Dist-PU");
        desk.clickTool("run");
        QVERIFY(desk.waitUntilIdle());
        const Run first = shownRun(desk);
        QCOMPARE(first.settings.method, "distpu");
        QVERIFY(!desk.find("lossPlot").isVisible());
        desk.click("morePlots");
        QVERIFY(desk.find("lossPlot").isVisible() && !desk.find("bankPlot").isVisible());
        Desk::press(Qt::Key_8, kCtrl);
        QTest::keyClick(&desk.find("round"), Qt::Key_Home);
        VERIFY_HAS(desk.text("joined"), "side since step");
        Desk::press(Qt::Key_X);
        Desk::press(Qt::Key_BracketRight);
        Desk::press(Qt::Key_R, kCtrl | Qt::ShiftModifier);
        QVERIFY(desk.waitUntilIdle());
        QVERIFY(shownRun(desk).history.rounds().first(2) == first.history.rounds().first(2));
        QCOMPARE(shownRun(desk).training.losses.last().name, "your labels");
    }

    void theSampleOpensReadyToRun()
    {
        LONG_FORM_ONLY();
        Desk desk;
        QTest::mouseClick(&desk.find("driftSample"), Qt::LeftButton);
        QTRY_COMPARE(desk.workspace().session().book().reference().size(), 400);
        QCOMPARE(desk.workspace().session().truth().keys(Label::Positive).size(), 125);
    }
};

KINDRED_SUITE(DriftWindowTest)

} // namespace kindred::test

#include "driftwindowtest.moc"
