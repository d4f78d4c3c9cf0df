#include "project/reference.h"
#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>

namespace kindred::test {

/// Naming and deleting runs and concepts, and several references in one project.
class HousekeepingTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    static void pressAndName(Qt::Key key, Qt::KeyboardModifiers modifiers, const QString& name)
    {
        Desk::answerDialog([=] { Desk::press(key, modifiers); },
                           [&](QDialog& dialog) {
                               QTest::keyClicks(dialog.findChild<QLineEdit*>(), name);
                               QTest::keyClick(&dialog, Qt::Key_Return);
                           });
    }

    static void confirm(const std::function<void()>& ask, QMessageBox::StandardButton answer)
    {
        Desk::answerDialog(ask, [=](QDialog& dialog) {
            QTest::mouseClick(dynamic_cast<QMessageBox&>(dialog).button(answer), Qt::LeftButton);
        });
    }

    static QList<qint64> runsIn(const QString& project)
    {
        QList<qint64> numbers;
        std::ranges::transform(Project::open(project)->runs().value(), std::back_inserter(numbers),
                               &RunSummary::id);
        return numbers;
    }

    /// Runs 1 and 2 are of the first concept, and run 3 is of "coats".
    static QString makeProject(const Shell& shell)
    {
        shell.copySample("pool", {"Bag", "Coat"}, 10);
        for (const char* more : {"Bag/0.png", "Bag/1.png", "Coat/0.png --concept coats"}) {
            shell.runTiny(QString("find pool --project p.kindred --positives pool/") + more);
        }
        return shell.path("p.kindred");
    }

private Q_SLOTS:
    void runsAreNamedAndDeleted()
    {
        const Shell shell;
        const QString project = makeProject(shell);
        Desk desk;
        desk.drop(project);
        VERIFY_OK(desk.workspace().session().setTaskId(TaskId::FirstConcept));
        desk.workspace().scheduler().setRetrains(false);
        QVERIFY(desk.waitUntilIdle());
        const Runs& runs = desk.workspace().session().runs();
        QCOMPARE(runs.shown()->id, 2);

        pressAndName(Qt::Key_F2, Qt::ShiftModifier, "<b>it's best");
        QTRY_VERIFY(desk.find<QListWidget>("runs").item(0)->text().startsWith("2. <b>it's best"));
        QCOMPARE(Project::open(project)->run(2)->name, "<b>it's best");
        QCOMPARE(Project::open(project)->notices(), QStringList());

        const auto pressDelete = [] { Desk::press(Qt::Key_Delete, kCtrl); };
        confirm(pressDelete, QMessageBox::No);
        QCOMPARE(runsIn(project), (QList<qint64>{3, 2, 1}));
        Desk::press(Qt::Key_K, kCtrl);
        QVERIFY(desk.find("comparison").isVisible());
        confirm(pressDelete, QMessageBox::Yes);
        QVERIFY(!desk.find("comparison").isVisible());
        QVERIFY(desk.gallery().images().list().view != View::Compare);
        QCOMPARE(runsIn(project), (QList<qint64>{3, 1}));
        QCOMPARE(runs.shown()->id, 1);
        QCOMPARE(desk.workspace().session().book().picks().size(), 2);
    }

    void aDeletedRunsNumberIsNeverUsedAgain()
    {
        const Shell shell;
        const QString project = makeProject(shell);
        VERIFY_OK(Project::open(project)->deleteRun(3));
        QCOMPARE(shell.runTiny("find pool --project p.kindred --positives pool/Bag/2.png").status,
                 0);
        QCOMPARE(runsIn(project), (QList<qint64>{4, 2, 1}));
        QCOMPARE(shell.run("export p.kindred --run 3 --out scores.csv").status, 1);
    }

    void aConceptGoesWithItsOwnLabelsAndRuns()
    {
        const Shell shell;
        const QString project = makeProject(shell);
        Desk desk;
        desk.drop(project);
        VERIFY_OK(desk.workspace().session().setTaskId(TaskId::FirstConcept));
        QVERIFY(desk.waitUntilIdle());
        auto& box = desk.find<QComboBox>("concepts");
        const auto chooseDelete = [&] { QTest::keyClick(&box, Qt::Key_End); };
        confirm(chooseDelete, QMessageBox::Yes);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(box.currentText(), "coats");
        QCOMPARE(runsIn(project), QList<qint64>{3});
        QCOMPARE(Project::open(project)->storedLabels()->size(), 1);
        chooseDelete();
        VERIFY_HAS(desk.text("banner"), "at least one concept");

        // The first concept, for a command, is now the one that is left.
        QCOMPARE(shell.runTiny("find pool --project p.kindred --positives pool/Coat/1.png").status,
                 0);
        QCOMPARE(Project::open(project)->tasks(Task::Find)->size(), 1);
        QTRY_COMPARE(desk.workspace().session().book().picks().size(), 2);
    }

    void aCommandNeverMergesTwoReferences()
    {
        const Shell shell;
        shell.writeMixed("day", 0, 30);
        shell.writeMixed("night", 100, 30, 0.3);
        shell.writeMixed("new", 200, 20);
        for (const QString reference : {"day", "night", "day"}) {
            QCOMPARE(shell.runTiny("drift new --project p.kindred --reference " + reference).status,
                     0);
        }
        const Project project = Project::open(shell.path("p.kindred")).value();
        const QList<NamedTask> references = project.tasks(Task::Drift).value();
        QCOMPARE(references.size(), 2);
        QCOMPARE(references[1].name, "night");
        QCOMPARE(ReferenceFolders::load(project, references[0].taskId)->own,
                 QStringList{shell.path("day")});
        QCOMPARE(project.run(3)->taskId, references[0].taskId);
    }

    void eachReferenceHasItsOwnFoldersAndRuns()
    {
        const Shell shell;
        shell.writeMixed("day", 0, 60);
        shell.writeMixed("night", 100, 60, 0.3);
        shell.writeMixed("new", 200, 40, 0.3);
        QCOMPARE(shell.runTiny("drift new --reference day --project p.kindred").status, 0);
        Desk desk;
        desk.drop(shell.path("p.kindred"));
        QVERIFY(desk.waitUntilIdle());
        pressAndName(Qt::Key_N, kCtrl, "By night");
        desk.drop(shell.path("night"));
        QVERIFY(desk.waitUntilIdle());
        desk.clickFolder("night", 2);
        Desk::press(Qt::Key_R, kCtrl);
        QVERIFY(desk.waitUntilIdle());
        const Runs& runs = desk.workspace().session().runs();
        QCOMPARE(runs.ranked().size(), 40);
        QCOMPARE(runs.shown()->driftResult().verdict.answer, Verdict::Answer::NoDrift);

        Desk::press(Qt::Key_F6);
        QCOMPARE(runs.history().size(), 1);
        QCOMPARE(runs.shown()->driftResult().verdict.answer, Verdict::Answer::Drift);

        QCOMPARE(shell
                     .runTiny("drift new --reference night --project p.kindred "
                              "--reference-name \"by NIGHT\"")
                     .status,
                 0);
        QCOMPARE(Project::open(shell.path("p.kindred"))->tasks(Task::Drift)->size(), 2);
        QCOMPARE(
            shell.run("export p.kindred --concept \"By night\" --out n.csv --json").json["run"], 3);
    }
};

KINDRED_SUITE(HousekeepingTest)

} // namespace kindred::test

#include "housekeepingtest.moc"
