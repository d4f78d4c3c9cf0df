#include "session/workspace.h"

#include "base/errors.h"
#include "base/translation.h"
#include "dataset/sample.h"
#include "models/modelfolder.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "project/recovery.h"
#include "project/relink.h"
#include "project/tasknames.h"

#include <QDir>
#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<Project> createUntitled(const QString& root)
{
    const QDir folder(untitledProjectFolder());
    TRY(ensureFolder(folder.path()));
    const QString name = QDir(root).dirName().left(50);
    QString file = name + u".kindred"_s;
    for (int number = 2; folder.exists(file); ++number) {
        file = tr("%1 %2.kindred").arg(name, QString::number(number));
    }
    return Project::openOrCreate(folder.filePath(file));
}

} // namespace

Workspace::Workspace(const MethodRegistry& methods, QObject* parent)
    : QObject(parent), m_session(m_project, methods)
{
    m_othersTimer.callOnTimeout(this, [this] { complain(followOthers()); });
    m_othersTimer.start(std::chrono::seconds(2));
    connect(&m_project, &ProjectSession::problem, this, &Workspace::problem);
    connect(&m_session, &TaskSession::problem, this, &Workspace::problem);
    connect(&m_wordSearch, &WordSearch::problem, this, &Workspace::problem);
}

Workspace::~Workspace()
{
    m_project.jobs().shutDown();
}

void Workspace::complain(const Result<>& result)
{
    if (!result && result.error().kind != Error::Kind::Stopped) {
        Q_EMIT problem(messageOf(result.error()));
    }
}

Result<> Workspace::followOthers()
{
    if (busy()) {
        return {};
    }
    m_project.pool().followFeatureFiles();
    if (!m_project.wasWrittenByOthers()) {
        return {};
    }
    TRY(m_project.syncPool());
    TRY(m_session.book().refresh());
    return m_session.runs().refreshHistory();
}

Result<> Workspace::open(const QString& path)
{
    const QFileInfo info(path);
    if (!info.exists() && backupTime(info.absoluteFilePath()).isNull()) {
        return fail("%1 does not exist.", path);
    }
    complain(saveWork());
    TRY_ASSIGN(const Project project,
               info.isDir() ? createUntitled(normalPath(path)) : Project::open(path));
    TRY(adopt(project));
    return info.isDir() ? m_project.addFolder(path) : Result<>();
}

Result<> Workspace::openEmpty(const QString& folder)
{
    complain(saveWork());
    TRY_ASSIGN(const Project project, createUntitled(normalPath(folder)));
    return adopt(project);
}

Result<> Workspace::adopt(const Project& project)
{
    TRY_ASSIGN(const TaskId taskId, project.taskId());
    TRY(project.labels(taskId));
    m_copying.drop();
    const auto synced = m_project.adopt(project);
    const auto loaded = m_session.begin(taskId);
    for (const QString& notice : project.notices()) {
        Q_EMIT problem(notice);
    }
    return synced ? loaded : synced;
}

Result<> Workspace::openSample(Task task)
{
    TRY_ASSIGN(const Sample sample, bundledSample(task));
    TRY(open(sample.root));
    TRY(m_session.setTask(task));
    if (task == Task::Find) {
        Marks picks;
        for (const ItemId item : ItemId::ofEach(sample.examples)) {
            picks.insert(item, {Label::Positive, Origin::Import});
        }
        TRY(m_session.setLabels(picks));
    } else {
        TRY(m_session.book().setReferenceFolder(sample.examples.first(), true));
    }
    return m_session.setTruth(sample.truth);
}

Result<> Workspace::addFolder(const QString& path)
{
    return m_project.isOpen() || !QFileInfo(path).isDir() ? m_project.addFolder(path) : open(path);
}

Result<> Workspace::saveWork()
{
    if (!m_project.isOpen()) {
        return {};
    }
    Runs& runs = m_session.runs();
    // A partial ranking would pass for the project's result.
    const bool partial = runs.shown() != nullptr && runs.shown()->pending > 0;
    const auto kept = partial ? runs.finishSaving() : runs.keep();
    const auto backedUp = m_project.backup().finish();
    return kept ? backedUp : kept;
}

Result<> Workspace::saveAs(const QString& path)
{
    if (!m_project.isOpen() || m_session.runs().running()) {
        return failure(
            "A project can be saved elsewhere only while it is open and no run is under way.");
    }
    if (isSameFile(path, m_project.path())) {
        return {};
    }
    if (!m_session.isLarge()) {
        TRY(m_session.runs().finishSaving());
        TRY(m_project.file().copyTo(path));
        return moveTo(path);
    }
    // A run that is being saved shares the lane, and so goes first.
    const QString original = m_project.file().workingFile();
    m_copying.start<FileStamp>(
        [original, path](const Job& job) -> Result<FileStamp> {
            job.report({tr("Saving the project")});
            const FileStamp copied = FileStamp::of(original);
            TRY_ASSIGN(const Project project, Project::reopen(original));
            TRY(project.copyTo(path));
            return copied;
        },
        [this, original, path](const Result<FileStamp>& copied) {
            if (!copied) {
                complain(passOn(copied));
                return;
            }
            complain(m_session.runs().finishSaving());
            // A label that was given meanwhile is not in the copy.
            const bool current = copied->settled &&
                                 copied->changed == FileStamp::of(original).changed &&
                                 !m_session.runs().running();
            complain(current ? moveTo(path) : saveAs(path));
        });
    return {};
}

Result<> Workspace::moveTo(const QString& path)
{
    const QString old = m_project.path();
    const QStringList obsolete = m_project.isUntitled() ? backupsOf(old) << old : QStringList();
    TRY_ASSIGN(const Project copy, Project::open(path));
    m_project.follow(copy);
    m_session.followProject();
    for (const QString& file : obsolete) {
        QFile::remove(file);
    }
    m_watch.followProject();
    Q_EMIT moved();
    return {};
}

Result<> Workspace::relink(const QString& root, const QString& folder)
{
    if (m_session.runs().running()) {
        return failure("Wait for the run to end, or stop it.");
    }
    TRY(saveWork());
    TRY(kindred::relink(m_project.file(), root, folder));
    return adopt(Project(m_project.file()));
}

Result<> Workspace::apply(const QString& model, const QString& folder, bool bySubfolder)
{
    const auto task = taskOfModel(model);
    if (!task) {
        return readModel(model, {}).transform([](const SavedModel&) {});
    }
    if (m_session.runs().running()) {
        return failure("Wait for the run to end, or stop it.");
    }
    const QString root = normalPath(folder);
    ApplyRequest request{model, bySubfolder ? subfoldersOf(root) : QStringList{root},
                         m_session.settings().encoder.device};
    if (request.batches.isEmpty()) {
        return fail("%1 has no subfolders.", folder);
    }
    if (const QStringList roots = m_project.pool().roots();
        !roots.contains(root) && !isInsideAny(root, roots)) {
        TRY(addFolder(folder));
    }
    if (task == Task::Drift) {
        TRY(m_session.setTask(Task::Drift));
    } else if (const QStringList classes = classesOfModel(model); !classes.isEmpty()) {
        TRY(m_session.setTaskId(TaskId::Sort));
        TRY(m_session.addClasses(classes));
    } else {
        TRY_ASSIGN(const TaskId named,
                   ensureTask(m_project.file(), Task::Find, conceptNameFor(model)));
        TRY(m_session.setTaskId(named));
    }
    request.taskId = m_session.taskId();
    m_session.runs().start(request);
    return {};
}

} // namespace kindred
