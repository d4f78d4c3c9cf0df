#include "support/files.h"
#include "support/suite.h"

#include "project/database.h"
#include "project/project.h"
#include "project/recovery.h"
#include "project/runformat.h"

namespace kindred::test {

class ProjectTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void labelsOutliveChangesOfFolders()
    {
        const Scratch folder;
        Project project = Project::openOrCreate(folder.path("p.kindred")).value();
        const Labels labels{{ItemId::of("/data/a/it's; \"odd\".png"), Label::Positive},
                            {ItemId::of("/away/x.png"), Label::Positive}};
        VERIFY_OK(project.addFolder("/data/a"));
        for (const ItemId item : labels.keys()) {
            VERIFY_OK(project.setLabels(TaskId::FirstConcept, {{item, {Label::Positive}}}));
        }
        VERIFY_OK(project.addFolder("/data"));
        VERIFY_OK(project.addFolder("/data/b"));
        QCOMPARE(project.folders().value(), QStringList{"/data"});
        VERIFY_OK(project.removeFolder("/data"));
        QCOMPARE(labelsOf(Project::open(project.path())->labels(TaskId::FirstConcept).value()),
                 labels);
        for (const ItemId item : labels.keys()) {
            VERIFY_OK(project.setLabels(TaskId::FirstConcept, {{item, {Label::None}}}));
        }
        QVERIFY(project.labels(TaskId::FirstConcept).value().isEmpty());
    }

    void eachQuestionHasItsOwnLabels()
    {
        const Scratch folder;
        Project project = Project::openOrCreate(folder.path("p.kindred")).value();
        const TaskId second = project.addTask(Task::Find, " it's;  <b>odd ").value();
        QCOMPARE(project.tasks(Task::Find)->last().name, "it's; <b>odd");
        VERIFY_FAILS(project.addTask(Task::Find, "IT'S; <b>ODD"), "already a concept");
        VERIFY_FAILS(project.renameTask(second, "  "), "needs a name");
        const std::map<TaskId, Mark> marks{
            {TaskId::FirstConcept, {Label::Positive, Origin::Unsure}},
            {second, {Label::Negative, Origin::Audit}},
            {TaskId::Drift, {Label::Reference}}};
        for (const auto& [taskId, mark] : marks) {
            VERIFY_OK(project.setLabels(taskId, {{ItemId::of("/a.png"), mark}}));
        }
        for (const auto& [taskId, mark] : marks) {
            QVERIFY(project.labels(taskId).value() == (Marks{{ItemId::of("/a.png"), mark}}));
        }
    }

    void aRunComesBackWhole()
    {
        Run run;
        run.started = QDateTime::fromSecsSinceEpoch(1'000'000);
        run.settings = {"distpu", {{"mu", "0.1"}}, {"owner/model", {{"block", "2"}}}, 0.25,
                        7,        Task::Drift};
        run.picks = {{ItemId::of("/away/x.png"), contentHash("x"), {}, true}};
        for (int i = 0; i < 9000; ++i) {
            run.images << RunImage{ItemId::of("/data/" + QString::number(i)),
                                   contentHash(QByteArray::number(i)),
                                   QString(i == 3 ? "empty" : ""),
                                   i == 5,
                                   PickIndex(i % 3 == 0 ? -1 : 0),
                                   i % 3 - 1,
                                   QString::number(i / 300),
                                   0.5F,
                                   i % 4 == 0 ? QDate(2020, 2, 29) : QDate(),
                                   i};
            run.logits << (i == 3 ? NAN : 0.1F * static_cast<float>(i));
        }
        run.prior = {0.2, 0.1, 0.3, Prior::Source::Estimated};
        run.model = {{.kind = Layer::Kind::Normalize, .parts = 2},
                     {.weight = {1, 2, {1, 2}}, .bias = {1, 1, {3}}}};
        run.training.ending = Ending::Collapsed;
        run.warn("care", QString("careful"));
        const Cut cut{Cut::Finding::Absent,
                      12,
                      true,
                      0.02,
                      {0.1, 0.2},
                      RocBand{{{0, 1}, {0.5, 1}, 0.75}, {0, 1}, {1, 1}, 0.5, 1}};
        run.grouping = {"day", "none", 30, 1};
        run.training.losses = {{"entropy", {1, 2}, {0.5, 0.25}}};
        run.training.heldOutRanks = {0.1F};
        run.result = DriftResult{
            {Verdict::Answer::Drift, 0.01, run.prior, 3}, 4, 5, {{}, {"darker", "noisier"}}};
        run.training.stop = {1, "entropy"};
        run.marks = {{ItemId::of("/data/7"), {Label::Vetoed, Origin::Review}},
                     {ItemId::of("/away/x.png"), {Label::Positive}}};
        run.corrections = {{7, Label::Vetoed, 2}};
        for (int step = 0; step < 3; ++step) {
            run.history.addRound(step, run.logits);
            run.history.addEntry(
                {step, ImageIndex(step + 10), Label::Positive, ImageIndex(step + 9)});
        }

        const Scratch folder;
        Project project = Project::openOrCreate(folder.path("p.kindred")).value();
        const qint64 id = project.addRun(run).value();
        VERIFY_OK(project.setThreshold(id, 0.7));
        VERIFY_OK(project.copyTo(folder.path("copy.kindred")));
        const Run back = Project::open(folder.path("copy.kindred"))->run(id).value();
        QCOMPARE(encodeSummary(back), encodeSummary(run));
        QCOMPARE(back.settings.options.at("mu"), "0.1");
        QCOMPARE(back.training.losses.first().values.last(), 0.25);
        QCOMPARE(back.training.ending, Ending::Collapsed);
        QCOMPARE(back.threshold, 0.7);
        QVERIFY(back.model == run.model && back.marks == run.marks);
        QVERIFY(back.images == run.images && back.picks == run.picks);
        QVERIFY(back.history == run.history && back.corrections == run.corrections);
        QCOMPARE(back.settings.task, Task::Drift);
        QCOMPARE(back.driftResult().groups, run.driftResult().groups);
        QVERIFY(std::isnan(back.logits[3]) && back.logits.sliced(4) == run.logits.sliced(4));

        run.settings.task = Task::Find;
        run.result = FindResult{cut};
        for (RunImage& image : run.images) {
            image.shiftGroup = -1;
        }
        const Run found = project.run(project.addRun(run).value()).value();
        QCOMPARE(encodeSummary(found), encodeSummary(run));
        QCOMPARE(found.cut()->finding, Cut::Finding::Absent);
    }

    void aLargeProjectOpensWithoutReadingOldRuns()
    {
        const Scratch folder;
        const QString path = folder.path("p.kindred");
        {
            Project project = Project::openOrCreate(path).value();
            Run run;
            run.images << RunImage{ItemId::of("/data/a.png"), contentHash("a")};
            run.logits << 1;
            VERIFY_OK(project.addRun(run));
            VERIFY_OK(project.addRun(run));
            VERIFY_OK(project.setSetting("ballast", QByteArray(40 << 20, 'x')));
        }
        const auto damage = [&](int run) {
            Database(path).run("UPDATE run_parts SET items = zeroblob(length(items)) WHERE run = ?",
                               {run});
        };
        damage(1);
        const Project quick = Project::open(path).value();
        QVERIFY(quick.notices().isEmpty());
        VERIFY_OK(quick.run(2));
        VERIFY_FAILS(quick.run(1), "damaged");
        damage(2);
        const Project checked = Project::open(path).value();
        QVERIFY(!checked.notices().isEmpty() && checked.runs()->isEmpty());
    }

    void theBackupRollsAndRestoringKeepsNewerLabels()
    {
        const Scratch folder;
        const QString path = folder.path("p.kindred");
        {
            Project project = Project::openOrCreate(path).value();
            for (const QString name : {"/a.png", "/b.png", "/c.png"}) {
                VERIFY_OK(project.backUp());
                VERIFY_OK(project.setLabels(TaskId::FirstConcept,
                                            {{ItemId::of(name), {Label::Positive}}}));
            }
        }
        folder.write("p.kindred.backup", "the newest is damaged too");
        Database(path).run("UPDATE labels SET label = 0 WHERE path = 'a.png'");
        QCOMPARE(Project::open(path).error().kind, Error::Kind::Damaged);
        VERIFY_HAS(restoreProject(path).value(), "1 came from the backup");
        QCOMPARE(itemsWith(labelsOf(Project::open(path)->labels(TaskId::FirstConcept).value()),
                           Label::Positive),
                 ItemId::ofEach({"/a.png", "/b.png", "/c.png"}));
    }

    void aLostProjectComesBackAndANewOneSparesItsBackup()
    {
        const Scratch folder;
        const QString path = folder.path("p.kindred");
        const auto pick = [&](const QString& name) {
            Project project = Project::openOrCreate(path).value();
            VERIFY_OK(
                project.setLabels(TaskId::FirstConcept, {{ItemId::of(name), {Label::Positive}}}));
            VERIFY_OK(project.backUp());
        };
        const auto picksIn = [](const QString& file) {
            return Project::open(file)->labels(TaskId::FirstConcept)->keys();
        };
        pick("/old.png");
        for (const bool missing : {false, true}) {
            QVERIFY(missing ? QFile::remove(path) : QFile::resize(path, 0));
            QCOMPARE(Project::open(path).error().kind, Error::Kind::Damaged);
            VERIFY_HAS(restoreProject(path).value(), "has 1 label and 0 runs");
            QCOMPARE(pathsOf(picksIn(path)), QStringList{"/old.png"});
        }
        QVERIFY(QFile::remove(path));
        for (const QString name : {"/a.png", "/b.png", "/c.png"}) {
            pick(name);
        }
        QCOMPARE(pathsOf(picksIn(path + ".former")), QStringList{"/old.png"});
    }

    void foreignAndNewerFilesAreLeftAlone()
    {
        const Scratch folder;
        VERIFY_OK(Project::openOrCreate(folder.path("p.kindred")));
        // SQLite's header keeps user_version at byte 60 and application_id at 68.
        const auto patched = [&](qsizetype byte) {
            return folder.read("p.kindred").replace(byte, 1, "\x7f");
        };
        for (const auto& [bytes, cause] : {std::pair{patched(63), "newer"},
                                           {patched(71), "not a Kindred project"},
                                           {QByteArray(2000, 'x'), "not a database"}}) {
            VERIFY_FAILS(Project::openOrCreate(folder.write("other.kindred", bytes)), cause);
            QCOMPARE(folder.read("other.kindred"), bytes);
        }
    }
};

KINDRED_SUITE(ProjectTest)

} // namespace kindred::test

#include "projecttest.moc"
