#include "support/desk.h"
#include "support/files.h"
#include "support/suite.h"

#include "pipeline/comparison.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "ui/charts/chart.h"

#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QToolButton>
#include <QTreeWidget>

namespace kindred::test {

/// Training a network, and comparing methods, in the real window.
class NetworkWindowTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    /// Picks the first bags.
    void open(Desk& desk, int picks) const
    {
        desk.drop(m_pool);
        QVERIFY(desk.waitUntilIdle());
        for (int i = 1; i < picks; ++i) {
            Desk::press(Qt::Key_Right, Qt::ShiftModifier);
        }
        Desk::press(Qt::Key_P);
        QVERIFY(desk.waitUntilIdle());
    }

    static QStringList column(const QTreeWidget& table, int index)
    {
        QStringList texts;
        for (int row = 0; row < table.topLevelItemCount(); ++row) {
            texts << table.topLevelItem(row)->text(index);
        }
        return texts;
    }

    static void clickRow(QTreeWidget& table, const QString& title)
    {
        const QRect row = table.visualItemRect(table.findItems(title, Qt::MatchExactly).first());
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, row.center());
        QCOMPARE(table.currentItem()->text(0), title);
    }

    Scratch m_folder;
    QString m_pool = m_folder.copySample("pool", {"Bag", "Sneaker", "Trouser"}, 60);

private Q_SLOTS:
    void aNetworkIsForecastStoppedAndResumed()
    {
        Desk desk;
        open(desk, 40);
        VERIFY_HAS(desk.find<QToolButton>("device").text(), "CPU, ");
        QVERIFY(!desk.find("forecast").isVisible());
        desk.choose("method", "k-NN");
        desk.click("advanced");
        desk.type("encoder", "none");
        QCOMPARE(desk.workspace().session().settings().method, "distpu");
        QTRY_VERIFY(desk.find("network").isVisibleTo(&desk.window()));
        desk.type("epochs", "150");
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("forecast"), "Training will take about");

        const Runs& runs = desk.workspace().session().runs();
        Desk::press(Qt::Key_R, kCtrl);
        const auto& loss = desk.find<Chart>("lossPlot").data();
        QTRY_VERIFY(runs.latest() != runs.shown() && loss.xLabel == "epoch" &&
                    loss.lines.first().x.size() > 2);
        QCOMPARE(desk.find<Chart>("rocPlot").data().title, "ROC, estimated");
        Desk::press(Qt::Key_Period, kCtrl);
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("forecast"), "Run resumes at");
        desk.click("useSoFar");
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("runResult"), "Stopped after epoch");
        const QString forecast = desk.text("forecast");
        VERIFY_HAS(forecast, "Run resumes at");
        QVERIFY(!forecast.contains("100%"));

        // Neither a comparison nor a shorter run takes the checkpoint's place.
        LearnRequest request = desk.workspace().session().readyRequest().value();
        const MethodRegistry& methods = desk.workspace().session().methods();
        const QDir checkpoints(cacheFolder() + "/checkpoints");
        const QString file =
            checkpoints.filePath(checkpoints.entryList(QDir::Files, QDir::Time)[0]);
        const QByteArray kept = readFile(file, 1 << 28).value();
        FileHashes hashes;
        QVERIFY(tryMethod(request, "distpu", methods, hashes, {}).has_value());
        request.mostStep = runs.shown()->training.lastStep - 1;
        QVERIFY(learn(request, methods, hashes, {}).has_value());
        QVERIFY(readFile(file, 1 << 28) == kept);

        Desk::press(Qt::Key_R, kCtrl);
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.notes().join(' '), "resumed from a checkpoint");
        QCOMPARE(loss.lines.first().x.size(), runs.shown()->training.lastStep);
        QVERIFY(runs.hasRounds());
        QCOMPARE_GE(desk.shown().first(10).filter("/Bag/").size(), 8);
        VERIFY_HAS(desk.text("forecast"), "Training will take about");
        desk.exportTo("Model", m_folder.path("model"));
        VERIFY_HAS(m_folder.read("model/model.json"), "\"mlp\"");
    }

    void methodsAreComparedAndOneIsTaken()
    {
        LONG_FORM_ONLY();
        Desk desk;
        open(desk, 12);
        Desk::press(Qt::Key_K, kCtrl | Qt::ShiftModifier);
        auto& table = desk.find<QTreeWidget>("methods");
        QTRY_COMPARE(QApplication::activeWindow(), table.window());
        clickRow(table, "PUSB");
        Desk::press(Qt::Key_Space);
        QCOMPARE(table.currentItem()->checkState(0), Qt::Checked);
        desk.click("compare");
        desk.click("compare");
        QCOMPARE(column(table, 6).count("stopped"), 6);
        desk.click("compare");
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(column(table, 1).first(7).join(','), "1,2,3,4,5,6,");
        QStringList aucs = column(table, 2).first(6);
        QVERIFY(std::ranges::is_sorted(aucs, std::greater(),
                                       [](const QString& text) { return text.left(5); }));
        QCOMPARE(desk.find<Chart>("methodsRoc").data().lines.size(), 6);
        QCOMPARE(desk.find<Chart>("methodsRate").data().lines.size(), 7);
        VERIFY_HAS(desk.text("methodsRemark"), "needs no negatives");
        QVERIFY(desk.workspace().session().runs().history().isEmpty());

        clickRow(table, "nnPU");
        desk.click("useMethod");
        QVERIFY(!table.isVisible());
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.workspace().session().runs().shown()->settings.method, "nnpu");
    }

    void tooFewPicksRankNothing()
    {
        Desk desk;
        open(desk, 2);
        Desk::press(Qt::Key_K, kCtrl | Qt::ShiftModifier);
        desk.click("compare");
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("methodsRemark"), "cannot be ranked");
        QCOMPARE(column(desk.find<QTreeWidget>("methods"), 6).count("no estimate"), 5);
    }

    void standingsByHand()
    {
        QList<Run> runs(4);
        runs[0].training.heldOutRanks = {0.11, 0.21, 0.31, 0.41};
        runs[1].training.heldOutRanks = {0.1, 0.2, 0.3, 0.4};
        runs[3].training.heldOutRanks = {0.6, 0.1, 0.3, 0.2};
        for (Run& run : runs) {
            run.prior = Prior::given(0.2);
        }
        const QList<Standing> standings = standingsOf(runs);
        QCOMPARE(standings.size(), 3);
        QCOMPARE(standings[0].run, 1);
        // (1 - 0.25 - 0.1) / 0.8, and the ranks' deviation 0.129099 over 2 and over 0.8.
        COMPARE_NEAR(standings[0].auc, 0.8125, 1e-6);
        COMPARE_NEAR(standings[0].error, 0.080687, 1e-6);
        // A little worse on every example is clear, and more on average may not be.
        QVERIFY(!standings[0].clearlyBehind && standings[1].clearlyBehind);
        QVERIFY(standings[2].run == 3 && !standings[2].clearlyBehind);
    }
};

KINDRED_SUITE(NetworkWindowTest)

} // namespace kindred::test

#include "networkwindowtest.moc"
