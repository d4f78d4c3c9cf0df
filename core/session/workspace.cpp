#include "session/workspace.h"

#include "base/errors.h"
#include "dataset/sample.h"
#include "dataset/scanner.h"
#include "models/modelfolder.h"
#include "pipeline/settingscheck.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "platform/paths.h"
#include "project/inputfiles.h"
#include "project/recovery.h"
#include "project/relink.h"
#include "project/runformat.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonDocument>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QByteArray encode(const RunSettings& settings)
{
    return QJsonDocument(toJson(settings)).toJson(QJsonDocument::Compact);
}

Result<Project> createUntitled(const QString& root)
{
    const QDir folder(untitledProjectFolder());
    TRY(ensureFolder(folder.path()));
    const QString name = QDir(root).dirName().left(50);
    QString file = name + u".kindred"_s;
    for (int number = 2; folder.exists(file); ++number) {
        file = u"%1 %2.kindred"_s.arg(name, QString::number(number));
    }
    return Project::openOrCreate(folder.filePath(file));
}

} // namespace

Workspace::Workspace(const MethodRegistry& methods, QObject* parent)
    : QObject(parent), m_methods(&methods), m_pool(m_jobs, m_hashes),
      m_runs(m_jobs, m_hashes, methods, m_pool), m_book(m_jobs, m_pool, m_hashes),
      m_explorer(m_jobs, m_pool), m_auditor(m_book, m_runs), m_retrainer(m_runs, [this] {
          return task() == Task::Find || m_runs.waiting() ? request() : LearnRequest();
      })
{
    m_settings.encoder.device = *chooseDevice("auto");
    m_othersTimer.callOnTimeout(this, &Workspace::followOthers);
    m_othersTimer.start(std::chrono::seconds(2));
    connect(&m_pool, &Pool::problem, this, &Workspace::problem);
    connect(&m_runs, &Runs::problem, this, &Workspace::problem);
    connect(&m_recallGoal, &RecallGoal::problem, this, &Workspace::problem);
    connect(&m_explorer, &Explorer::problem, this, &Workspace::problem);
    connect(&m_book, &LabelBook::problem, this, &Workspace::problem);
    connect(&m_backup, &LabelBackup::problem, this, &Workspace::problem);
    connect(&m_book, &LabelBook::changed, &m_backup, &LabelBackup::noteChange);
    connect(&m_book, &LabelBook::changed, this, &Workspace::labelsChanged);
    connect(&m_book, &LabelBook::changed, &m_explorer, &Explorer::wantCatalog);
    connect(&m_book, &LabelBook::changed, this, [this](bool teaches) {
        if (teaches) {
            m_retrainer.noteChange();
        }
    });
    const auto preferLabeled = [this] {
        if (!m_pool.embedded()) {
            m_pool.preferLabeled(m_book.picks() + pathsWith(m_book.labels(), Label::Negative));
        }
    };
    connect(this, &Workspace::labelsChanged, this, preferLabeled);
    connect(this, &Workspace::taskChanged, this, preferLabeled);
    connect(&m_pool, &Pool::embeddedChanged, this, preferLabeled);
    const auto holdCatalog = [this] {
        m_explorer.setHeld(task() == Task::Drift && m_runs.running() && !m_runs.waiting());
    };
    connect(&m_runs, &Runs::runningChanged, this, holdCatalog);
    connect(&m_pool, &Pool::embeddedChanged, this, holdCatalog);
    connect(this, &Workspace::settingsChanged, &m_retrainer, &Retrainer::noteChange);
    connect(this, &Workspace::taskChanged, &m_retrainer, &Retrainer::catchUp);
    connect(&m_explorer, &Explorer::catalogChanged, &m_retrainer, &Retrainer::catchUp);
    connect(&m_pool, &Pool::rangeChosen, this,
            [this] { keepRange(m_pool.encoder().preparation.rendering.range); });
    connect(&m_runs, &Runs::finished, this, [this] {
        if (!m_settings.encoder.preparation.rendering.range) {
            keepRange(m_runs.shown()->settings.encoder.preparation.rendering.range);
        }
    });
    connect(&m_pool, &Pool::relisted, &m_thumbnails, &ThumbnailSupply::outdated);
    connect(&m_pool, &Pool::relisted, this, [this] { m_book.followContent(nullptr); });
    connect(&m_explorer, &Explorer::catalogChanged, this, [this] {
        if (const auto catalog = m_explorer.wholeCatalog()) {
            m_book.followContent(catalog);
        }
    });
    connect(&m_pool, &Pool::scanFailed, this, &Workspace::onScanFailed);
    connect(&m_pool, &Pool::changed, this, [this] {
        for (const Pool::Folder& folder : m_pool.folders()) {
            if (folder.whole && !folder.missing) {
                m_newFolders.removeAll(folder.root);
            }
        }
        if (!m_truthSource.folders.isEmpty() && !m_pool.scanning()) {
            m_truth = truthFromFolders(m_pool.images(), m_truthSource.folders);
            Q_EMIT truthChanged();
        }
    });
}

void Workspace::followOthers()
{
    const auto version = m_project && !busy() ? m_project->othersVersion() : std::nullopt;
    if (!version || std::exchange(m_othersVersion, version) == version) {
        return;
    }
    const auto followed = syncPool().and_then([this] { return m_book.refresh(); }).and_then([this] {
        return m_runs.refreshHistory();
    });
    if (!followed) {
        Q_EMIT problem(messageOf(followed.error()));
    }
}

Workspace::~Workspace()
{
    m_jobs.shutDown();
}

Result<> Workspace::open(const QString& path)
{
    const QFileInfo info(path);
    if (!info.exists()) {
        return fail("%1 does not exist.", path);
    }
    if (const auto saved = saveWork(); !saved) {
        Q_EMIT problem(messageOf(saved.error()));
    }
    TRY_ASSIGN(const Project& project,
               info.isDir() ? createUntitled(normalPath(path)) : Project::open(path));
    TRY(adopt(project));
    return info.isDir() ? addFolder(path) : Result<>();
}

Result<> Workspace::saveWork()
{
    if (!m_project) {
        return {};
    }
    // A partial ranking would pass for the project's result.
    const bool partial = m_runs.shown() != nullptr && m_runs.shown()->pending > 0;
    const auto kept = partial ? m_runs.finishSaving() : m_runs.keep();
    const auto backedUp = m_backup.finish();
    return kept ? backedUp : kept;
}

Result<> Workspace::openSample(Task task)
{
    TRY_ASSIGN(const Sample& sample, bundledSample(task));
    Marks picks;
    for (const QString& path : sample.examples) {
        picks.insert(path, {Label::Positive, Origin::Import});
    }
    TRY(open(sample.root));
    TRY(setTask(task));
    TRY(task == Task::Find ? setLabels(picks)
                           : m_book.setReferenceFolder(sample.examples.first(), true));
    return setTruth(sample.truth);
}

Result<> Workspace::adopt(const Project& project)
{
    TRY_ASSIGN(const auto taskId, project.taskId());
    TRY(project.labels(taskId));
    m_project = project;
    m_othersVersion = project.othersVersion();
    m_lastConcept = TaskId::FirstConcept;
    m_newFolders.clear();
    m_truthSource = {};
    m_pool.clear();
    Q_EMIT m_thumbnails.outdated();
    const auto synced = syncPool();
    const auto loaded = loadTask(taskId);
    m_book.followContent(nullptr);
    m_backup.setProject(project.path());
    Q_EMIT opened();
    for (const QString& notice : project.notices()) {
        Q_EMIT problem(notice);
    }
    return synced ? loaded : synced;
}

Result<> Workspace::setTask(Task task)
{
    return setTaskId(task == Task::Drift ? TaskId::Drift : m_lastConcept);
}

Result<> Workspace::setTaskId(TaskId taskId)
{
    if (!m_project || m_runs.running()) {
        return failure(m_project ? "Wait for the run to end, or stop it." : "Open a folder first.");
    }
    return taskId == m_taskId
               ? Result<>()
               : m_project->setTaskId(taskId).and_then([&] { return loadTask(taskId); });
}

Result<QList<Concept>> Workspace::concepts() const
{
    return m_project ? m_project->concepts() : QList<Concept>();
}

Result<> Workspace::addConcept(const QString& name)
{
    TRY_ASSIGN(const auto inherited, m_project->setting(settingFor(m_lastConcept)));
    const RunSettings last = settingsFrom(QJsonDocument::fromJson(inherited).object(), Task::Find);
    const RunSettings settings{.encoder = last.encoder, .groupBy = last.groupBy};
    TRY_ASSIGN(TaskId added, m_project->addConcept(name));
    TRY(m_project->setSetting(settingFor(added), encode(settings)));
    return setTaskId(added);
}

Result<> Workspace::renameConcept(const QString& name)
{
    TRY(m_project->renameConcept(m_lastConcept, name));
    Q_EMIT conceptRenamed();
    return {};
}

Result<> Workspace::loadTask(TaskId taskId)
{
    TRY_ASSIGN(const auto settings, m_project->setting(settingFor(taskId)));
    TRY_ASSIGN(const auto truthSource, m_project->setting(truthSetting(taskId)));
    TRY_ASSIGN(const auto preparation, m_project->preparation());
    TRY(m_book.load(*m_project, taskId));
    m_taskId = taskId;
    m_lastConcept = task() == Task::Find ? taskId : m_lastConcept;
    m_truth.clear();

    const Device device = m_settings.encoder.device;
    m_settings = withoutIgnoredOptions(
        settingsFrom(QJsonDocument::fromJson(settings).object(), task()), *m_methods);
    m_settings.encoder.device = device;
    m_settings.encoder.preparation = preparation;
    m_thumbnails.setRendering(m_settings.encoder.preparation.rendering);
    m_pool.setEncoder(m_settings.encoder);
    m_explorer.setTask(task());
    m_explorer.setGroupBy(m_settings.groupBy);
    const auto shown = m_runs.setProject(*m_project, taskId);
    const auto audited = m_auditor.load(*m_project, taskId).and_then([&] {
        return m_recallGoal.load(*m_project, taskId);
    });
    m_truthSource = TruthSource::decode(truthSource);
    Q_EMIT taskChanged();
    if (const auto truth = loadTruth(m_truthSource)) {
        m_truth = *truth;
    } else {
        Q_EMIT problem(messageOf(truth.error()));
    }
    Q_EMIT truthChanged();
    return shown ? audited : shown;
}

Result<> Workspace::saveAs(const QString& path)
{
    if (!m_project || m_runs.running()) {
        return failure(
            "A project can be saved elsewhere only while it is open and no run is under way.");
    }
    const QString old = projectPath();
    if (isSameFile(path, old)) {
        return {};
    }
    const bool move = isUntitled();
    TRY(m_runs.finishSaving());
    TRY(m_project->copyTo(path));
    TRY_ASSIGN(const auto copy, Project::open(path));
    m_project = copy;
    m_othersVersion = copy.othersVersion();
    m_runs.followProject(copy);
    m_book.followProject(copy);
    m_auditor.followProject(copy);
    m_recallGoal.followProject(copy);
    m_backup.setProject(copy.path());
    for (const QString& file : move ? backupsOf(old) << old : QStringList()) {
        QFile::remove(file);
    }
    Q_EMIT moved();
    return {};
}

QString Workspace::projectPath() const
{
    return m_project ? m_project->path() : QString();
}

bool Workspace::isUntitled() const
{
    return isInside(projectPath(), untitledProjectFolder());
}

Result<> Workspace::addFolder(const QString& path)
{
    if (!QFileInfo(path).isDir()) {
        return fail("The folder %1 does not exist.", path);
    }
    if (!m_project) {
        return open(path);
    }
    const QString root = normalPath(path);
    for (const QString& present : m_pool.roots()) {
        if (root == present || isInside(root, present)) {
            return fail("%1 is already part of this project.", root);
        }
    }
    m_newFolders << root;
    TRY(m_project->addFolder(root));
    return syncPool();
}

Result<> Workspace::removeFolder(const QString& root)
{
    return m_project ? m_project->removeFolder(root).and_then([this] { return syncPool(); })
                     : Result<>();
}

void Workspace::rescan()
{
    const QStringList roots = m_pool.roots();
    m_newFolders.clear();
    Q_EMIT m_thumbnails.outdated();
    m_pool.setRoots({});
    m_pool.setRoots(roots);
    m_book.followContent(nullptr);
}

Result<> Workspace::relink(const QString& root, const QString& folder)
{
    if (m_runs.running()) {
        return failure("Wait for the run to end, or stop it.");
    }
    TRY(saveWork());
    TRY(kindred::relink(*m_project, root, folder));
    return adopt(Project(*m_project));
}

Result<> Workspace::syncPool()
{
    TRY_ASSIGN(const QStringList& roots, m_project->folders());
    m_pool.setRoots(roots);
    return {};
}

void Workspace::onScanFailed(const QString& root, const QString& message)
{
    if (!m_newFolders.removeOne(root)) {
        Q_EMIT folderMissing(root, message);
        return;
    }
    const auto removed = removeFolder(root);
    Q_EMIT problem(removed ? message : message + u' ' + messageOf(removed.error()));
}

LearnRequest Workspace::request() const
{
    LearnRequest request = requestFor(m_pool.images(), m_book.marks(), m_settings);
    request.taskId = m_taskId;
    request.roots = m_pool.roots();
    request.catalog = m_explorer.catalog();
    if (task() == Task::Drift) {
        request.picks = m_book.reference();
        request.sources = m_book.marks().isEmpty() ? m_book.referenceFolders() : QStringList();
        request.pool.removeIf(
            [this](const QString& path) { return m_book.labelOf(path) == Label::Reference; });
    }
    return request;
}

Result<LearnRequest> Workspace::readyRequest() const
{
    if (m_pool.scanning()) {
        return failure("The folders are still being scanned. Run once that is done.");
    }
    const bool drift = task() == Task::Drift;
    LearnRequest request = this->request();
    if (request.picks.isEmpty()) {
        return failure(drift ? "Choose a reference first: tick its folder under Sources, or select "
                               "images and press R."
                             : "Pick at least one example first: click an image and press P.");
    }
    if (drift && request.pool.isEmpty()) {
        return failure("Every image is in the reference. Add the folder that you want to compare.");
    }
    return request;
}

Result<> Workspace::run(int mostStep)
{
    TRY_ASSIGN(LearnRequest request, readyRequest());
    request.mostStep = mostStep;
    return m_runs.start(request, true);
}

Result<> Workspace::resume(Onward onward)
{
    if (!m_runs.hasRounds()) {
        return failure("The run on show has no rounds to go on from.");
    }
    const Run& shown = *m_runs.shown();
    LearnRequest request =
        resumed(shown, shown.history.rounds()[m_runs.round()].step, onward, m_book.marks());
    request.catalog = m_explorer.catalog();
    request.roots = m_pool.roots();
    request.settings = withoutIgnoredOptions(request.settings, *m_methods);
    request.settings.encoder.device = m_settings.encoder.device;
    return m_runs.start(request);
}

Result<> Workspace::setSettings(RunSettings settings)
{
    settings.encoder.device = m_settings.encoder.device;
    settings.encoder.preparation = m_settings.encoder.preparation;
    settings.task = task();
    TRY(checkSettings(settings, *m_methods));
    // Run applies them each time, and must work on a full disk too.
    if (m_project && settings != m_settings) {
        TRY(m_project->setSetting(settingFor(m_taskId), encode(settings)));
    }
    if (std::exchange(m_settings, settings) != settings) {
        m_pool.setEncoder(settings.encoder);
        m_explorer.setGroupBy(settings.groupBy);
        Q_EMIT settingsChanged();
    }
    return {};
}

Result<> Workspace::setPreparation(const Preparation& preparation)
{
    if (!m_project) {
        return failure("Open a folder first.");
    }
    TRY(m_project->setPreparation(preparation));
    if (std::exchange(m_settings.encoder.preparation, preparation) != preparation) {
        m_thumbnails.setRendering(preparation.rendering);
        m_pool.setEncoder(m_settings.encoder);
        Q_EMIT settingsChanged();
    }
    return {};
}

void Workspace::keepRange(std::optional<ValueRange> range)
{
    Preparation& preparation = m_settings.encoder.preparation;
    // The range holds while the window is open, even where the project cannot take it.
    if (std::exchange(preparation.rendering.range, range) == range) {
        return;
    }
    m_thumbnails.setRendering(preparation.rendering);
    m_pool.setEncoder(m_settings.encoder);
    if (const auto kept = m_project->setPreparation(preparation); !kept) {
        Q_EMIT problem(messageOf(kept.error()));
    }
}

Result<Labels> Workspace::loadTruth(const TruthSource& source)
{
    TRY_ASSIGN(const ImageList& list, source.read(m_pool.images(), m_pool.roots()));
    if (!list.warning.isEmpty()) {
        Q_EMIT problem(list.warning);
    }
    return list.labels;
}

Result<> Workspace::setTruth(const TruthSource& source)
{
    if (!m_project) {
        return failure("Open a folder first.");
    }
    TRY_ASSIGN(const Labels& truth, loadTruth(source));
    TRY(m_project->setSetting(truthSetting(m_taskId), source.encode()));
    m_truthSource = source;
    m_truth = truth;
    Q_EMIT truthChanged();
    return {};
}

GallerySnapshot Workspace::snapshot() const
{
    const Ranking& shown = m_runs.ranking();
    Run run;
    run.images = shown.run.images;
    run.logits = shown.run.logits;
    run.threshold = shown.run.threshold;
    return {task(),
            m_pool.roots(),
            m_pool.images(),
            m_book.labels(),
            m_book.referenceFolders(),

            {run, shown.paths, shown.scores, shown.images, shown.ranks},
            m_explorer.catalog(),
            m_explorer.dates()};
}

Result<Findings> Workspace::findings() const
{
    Run run = m_runs.ranking().run;
    run.taskId = m_taskId;
    TRY_ASSIGN(Findings findings, findingsFor(*m_project, run, m_book.marks()));
    findings.truth = m_truth;
    findings.audit = m_auditor.images();
    findings.auditLeftOut = m_auditor.sample().describeLeftOut(m_runs.ranking());
    findings.endedAudit = m_auditor.ended();
    return findings;
}

Result<> Workspace::checkExport(const ExportRequest& request) const
{
    TRY_ASSIGN(const QStringList& inputs, inputFilesOf(*m_project));
    return checkTargets(request, inputs, m_pool.roots());
}

Result<> Workspace::rememberList(const QString& file)
{
    return rememberLists(*m_project, {normalPath(file)});
}

Result<> Workspace::apply(const QString& model, const QString& folder, bool bySubfolder)
{
    const auto task = taskOfModel(model);
    if (!task) {
        TRY(readModel(model, {}));
        return {};
    }
    if (m_runs.running()) {
        return failure("Wait for the run to end, or stop it.");
    }
    const QString root = normalPath(folder);
    ApplyRequest request{model, bySubfolder ? subfoldersOf(root) : QStringList{root},
                         m_settings.encoder.device};
    if (request.batches.isEmpty()) {
        return fail("%1 has no subfolders.", folder);
    }
    const bool present = m_pool.roots().contains(root) || m_pool.holds(root);
    if (!present) {
        TRY(addFolder(folder));
    }
    TRY_ASSIGN(TaskId taskId, task == Task::Drift
                                  ? TaskId::Drift
                                  : ensureConcept(*m_project, conceptNameFor(model)));
    TRY(setTaskId(request.taskId = taskId));
    m_runs.start(request);
    return {};
}

} // namespace kindred
