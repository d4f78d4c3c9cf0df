#include "workflows/workspace.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/locations.h"
#include "export/modelfolder.h"
#include "images/scanner.h"
#include "project/recovery.h"
#include "project/runformat.h"
#include "workflows/inputfiles.h"
#include "workflows/relink.h"
#include "workflows/sample.h"

#include <QDir>
#include <QJsonDocument>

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
    if (const auto made = ensureFolder(folder.path()); !made) {
        return passOn(made);
    }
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
    const auto preferLabelled = [this] {
        if (!m_pool.embedded()) {
            m_pool.preferLabelled(m_book.picks() + pathsWith(m_book.labels(), Label::Negative));
        }
    };
    connect(this, &Workspace::labelsChanged, this, preferLabelled);
    connect(this, &Workspace::questionChanged, this, preferLabelled);
    connect(&m_pool, &Pool::embeddedChanged, this, preferLabelled);
    const auto holdCatalog = [this] {
        m_explorer.setHeld(task() == Task::Drift && m_runs.running() && !m_runs.waiting());
    };
    connect(&m_runs, &Runs::runningChanged, this, holdCatalog);
    connect(&m_pool, &Pool::embeddedChanged, this, holdCatalog);
    connect(this, &Workspace::settingsChanged, &m_retrainer, &Retrainer::noteChange);
    connect(this, &Workspace::questionChanged, &m_retrainer, &Retrainer::catchUp);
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
    return (info.isDir() ? createUntitled(normalPath(path)) : Project::open(path))
        .and_then([this](const Project& project) { return adopt(project); })
        .and_then([&] { return info.isDir() ? addFolder(path) : Result<>(); });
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
    return bundledSample(task).and_then([&](const Sample& sample) {
        Marks picks;
        for (const QString& path : sample.examples) {
            picks.insert(path, {Label::Positive, Origin::Import});
        }
        return open(sample.root)
            .and_then([&] { return setTask(task); })
            .and_then([&] {
                return task == Task::Find
                           ? setLabels(picks)
                           : m_book.setReferenceFolder(sample.examples.first(), true);
            })
            .and_then([&] { return setTruth(sample.truth); });
    });
}

Result<> Workspace::adopt(const Project& project)
{
    const auto question = project.question();
    if (const auto readable = question.and_then([&](Question own) { return project.labels(own); });
        !readable) {
        return passOn(readable);
    }
    m_project = project;
    m_othersVersion = project.othersVersion();
    m_lastConcept = Question::FirstConcept;
    m_newFolders.clear();
    m_truthSource = {};
    m_pool.clear();
    Q_EMIT m_thumbnails.outdated();
    const auto synced = syncPool();
    const auto loaded = loadQuestion(*question);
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
    return setQuestion(task == Task::Drift ? Question::Drift : m_lastConcept);
}

Result<> Workspace::setQuestion(Question question)
{
    if (!m_project || m_runs.running()) {
        return failure(m_project ? "Wait for the run to end, or stop it." : "Open a folder first.");
    }
    return question == m_question
               ? Result<>()
               : m_project->setQuestion(question).and_then([&] { return loadQuestion(question); });
}

Result<QList<Concept>> Workspace::concepts() const
{
    return m_project ? m_project->concepts() : QList<Concept>();
}

Result<> Workspace::addConcept(const QString& name)
{
    const auto inherited = m_project->setting(settingFor(m_lastConcept));
    if (!inherited) {
        return passOn(inherited);
    }
    const RunSettings last = settingsFrom(QJsonDocument::fromJson(*inherited).object(), Task::Find);
    const RunSettings settings{.encoder = last.encoder, .groupBy = last.groupBy};
    return m_project->addConcept(name).and_then([&](Question added) {
        return m_project->setSetting(settingFor(added), encode(settings)).and_then([&] {
            return setQuestion(added);
        });
    });
}

Result<> Workspace::renameConcept(const QString& name)
{
    return m_project->renameConcept(m_lastConcept, name).transform([this] {
        Q_EMIT conceptRenamed();
    });
}

Result<> Workspace::loadQuestion(Question question)
{
    const auto settings = m_project->setting(settingFor(question));
    const auto truthSource = settings.and_then(
        [&](const QByteArray&) { return m_project->setting(truthSetting(question)); });
    const auto preparation =
        truthSource.and_then([&](const QByteArray&) { return m_project->preparation(); });
    if (auto loaded = preparation.and_then(
            [&](const Preparation&) { return m_book.load(*m_project, question); });
        !loaded) {
        return loaded;
    }
    m_question = question;
    m_lastConcept = task() == Task::Find ? question : m_lastConcept;
    m_truth.clear();

    const Device device = m_settings.encoder.device;
    m_settings = withoutIgnoredOptions(
        settingsFrom(QJsonDocument::fromJson(*settings).object(), task()), *m_methods);
    m_settings.encoder.device = device;
    m_settings.encoder.preparation = *preparation;
    m_thumbnails.setRendering(m_settings.encoder.preparation.rendering);
    m_pool.setEncoder(m_settings.encoder);
    m_explorer.setTask(task());
    m_explorer.setGroupBy(m_settings.groupBy);
    const auto shown = m_runs.setProject(*m_project, question);
    const auto audited = m_auditor.load(*m_project, question).and_then([&] {
        return m_recallGoal.load(*m_project, question);
    });
    m_truthSource = TruthSource::decode(*truthSource);
    Q_EMIT questionChanged();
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
    const auto copy =
        m_runs.finishSaving().and_then([&] { return m_project->copyTo(path); }).and_then([&] {
            return Project::open(path);
        });
    if (!copy) {
        return passOn(copy);
    }
    m_project = *copy;
    m_othersVersion = copy->othersVersion();
    m_runs.followProject(*copy);
    m_book.followProject(*copy);
    m_auditor.followProject(*copy);
    m_recallGoal.followProject(*copy);
    m_backup.setProject(copy->path());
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
    return m_project->addFolder(root).and_then([this] { return syncPool(); });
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
    return saveWork()
        .and_then([&] { return kindred::relink(*m_project, root, folder); })
        .and_then([this] { return adopt(Project(*m_project)); });
}

Result<> Workspace::syncPool()
{
    return m_project->folders().transform(
        [this](const QStringList& roots) { m_pool.setRoots(roots); });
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
    request.question = m_question;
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
    return readyRequest().and_then([&](LearnRequest request) {
        request.mostStep = mostStep;
        return m_runs.start(request, true);
    });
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
    return checkSettings(settings, *m_methods)
        .and_then([&] {
            // Run applies them each time, and must work on a full disk too.
            return m_project && settings != m_settings
                       ? m_project->setSetting(settingFor(m_question), encode(settings))
                       : Result<>();
        })
        .transform([&] {
            if (std::exchange(m_settings, settings) != settings) {
                m_pool.setEncoder(settings.encoder);
                m_explorer.setGroupBy(settings.groupBy);
                Q_EMIT settingsChanged();
            }
        });
}

Result<> Workspace::setPreparation(const Preparation& preparation)
{
    if (!m_project) {
        return failure("Open a folder first.");
    }
    return m_project->setPreparation(preparation).transform([&] {
        if (std::exchange(m_settings.encoder.preparation, preparation) != preparation) {
            m_thumbnails.setRendering(preparation.rendering);
            m_pool.setEncoder(m_settings.encoder);
            Q_EMIT settingsChanged();
        }
    });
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
    return source.read(m_pool.images(), m_pool.roots()).transform([this](const ImageList& list) {
        if (!list.warning.isEmpty()) {
            Q_EMIT problem(list.warning);
        }
        return list.labels;
    });
}

Result<> Workspace::setTruth(const TruthSource& source)
{
    if (!m_project) {
        return failure("Open a folder first.");
    }
    return loadTruth(source).and_then([&](const Labels& truth) {
        return m_project->setSetting(truthSetting(m_question), source.encode()).transform([&] {
            m_truthSource = source;
            m_truth = truth;
            Q_EMIT truthChanged();
        });
    });
}

Scene Workspace::scene() const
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
    run.question = m_question;
    return findingsFor(*m_project, run, m_book.marks()).transform([this](Findings findings) {
        findings.truth = m_truth;
        findings.audit = m_auditor.images();
        findings.auditLeftOut = m_auditor.sample().describeLeftOut(m_runs.ranking());
        findings.endedAudit = m_auditor.ended();
        return findings;
    });
}

Result<> Workspace::checkExport(const ExportRequest& request) const
{
    return inputFilesOf(*m_project).and_then([&](const QStringList& inputs) {
        return checkTargets(request, inputs, m_pool.roots());
    });
}

Result<> Workspace::rememberList(const QString& file)
{
    return rememberLists(*m_project, {normalPath(file)});
}

Result<> Workspace::apply(const QString& model, const QString& folder, bool bySubfolder)
{
    const auto task = taskOfModel(model);
    if (!task) {
        return readModel(model, {}).transform([](const SavedModel&) {});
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
    return (present ? Result<>() : addFolder(folder))
        .and_then([&] {
            return task == Task::Drift ? Question::Drift
                                       : ensureConcept(*m_project, conceptNameFor(model));
        })
        .and_then([&](Question question) { return setQuestion(request.question = question); })
        .transform([&] { m_runs.start(request); });
}

} // namespace kindred
