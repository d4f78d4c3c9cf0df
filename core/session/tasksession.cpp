#include "session/tasksession.h"

#include "base/errors.h"
#include "features/importedfeatures.h"
#include "pipeline/settingscheck.h"
#include "project/runformat.h"

namespace kindred {

TaskSession::TaskSession(ProjectSession& project, const MethodRegistry& methods)
    : m_project(&project), m_methods(&methods),
      m_runs(project.jobs(), project.hashes(), methods, project.pool()),
      m_book(project.jobs(), project.pool(), project.hashes()),
      m_recallGoal(project.jobs(), m_runs, m_auditor),
      m_heatMaps(project.jobs(), project.hashes(), m_runs),
      m_readingDetections(project.jobs(), JobRunner::Lane::Files)
{
    const Pool* pool = &project.pool();
    connect(&m_runs, &Runs::problem, this, &TaskSession::problem);
    connect(&m_recallGoal, &RecallGoal::problem, this, &TaskSession::problem);
    connect(&m_heatMaps, &HeatMaps::problem, this, &TaskSession::problem);
    connect(&m_book, &LabelBook::problem, this, &TaskSession::problem);
    connect(&m_book, &LabelBook::changed, this, [this] {
        // Another process may have changed the classes.
        if (sorts() && m_followed != m_book.focus()) {
            std::ignore = followFocus();
        }
        Q_EMIT labelsChanged();
    });
    connect(pool, &Pool::rangeChosen, this,
            [this, pool] { keepRange(pool->encoder().preparation.rendering.range); });
    connect(&m_runs, &Runs::finished, this, [this] {
        if (!m_settings.encoder.preparation.rendering.range) {
            keepRange(m_runs.shown()->settings.encoder.preparation.rendering.range);
        }
    });
    connect(pool, &Pool::changed, this, [this, pool] {
        if (!m_truthSource.folders.isEmpty() && !pool->scanning()) {
            m_truth = truthFromFolders(pool->images(), m_truthSource.folders);
            Q_EMIT truthChanged();
        }
    });
}

Result<> TaskSession::begin(TaskId taskId)
{
    m_lastOfKind.clear();
    const auto loaded = load(taskId);
    Q_EMIT opened();
    return loaded;
}

void TaskSession::followProject()
{
    const Project& file = m_project->file();
    m_runs.followProject(file);
    m_book.followProject(file);
    m_auditor.followProject(file);
    m_recallGoal.followProject(file);
}

Result<> TaskSession::load(TaskId taskId)
{
    const Project& file = m_project->file();
    TRY_ASSIGN(RunSettings settings, file.runSettings(taskId));
    TRY_ASSIGN(const QByteArray truthSource, file.setting(truthSetting(taskId)));
    TRY_ASSIGN(settings.encoder.preparation, file.preparation());
    TRY(m_book.load(file, taskId));
    m_taskId = taskId;
    if (!sorts()) {
        m_lastOfKind[task()] = taskId;
    }
    m_followed = m_book.focus();
    m_drawnForClass.clear();
    m_truth.clear();
    settings.encoder.device = m_settings.encoder.device;
    m_settings = withoutIgnoredOptions(settings, *m_methods);
    applySettings();
    // The task is current from here on, even if its run or its audit cannot be read.
    readDetections();
    m_runs.setFocus(focusName());
    const auto shown = m_runs.setProject(file, taskId);
    const auto audited = m_auditor.load(file, m_followed);
    const auto aimed = m_recallGoal.load(file, m_followed);
    m_truthSource = TruthSource::decode(truthSource);
    Q_EMIT taskChanged();
    if (const auto truth = loadTruth(m_truthSource)) {
        m_truth = *truth;
    } else {
        Q_EMIT problem(messageOf(truth.error()));
    }
    Q_EMIT truthChanged();
    TRY(shown);
    TRY(audited);
    return aimed;
}

Result<> TaskSession::checkIdle() const
{
    if (!m_project->isOpen()) {
        return failure("Open a folder first.");
    }
    return m_runs.running() ? failure("Wait for the run to end, or stop it.") : Result<>();
}

Result<> TaskSession::setTaskId(TaskId taskId)
{
    TRY(checkIdle());
    if (taskId == m_taskId) {
        return {};
    }
    TRY_ASSIGN(const QByteArray stored, m_project->file().setting(settingFor(taskId)));
    if (taskId == TaskId::Sort && stored.isEmpty() && task() == Task::Find &&
        !m_settings.encoder.trainsNetwork()) {
        TRY(m_project->file().setRunSettings(taskId, settingsToStartWith()));
    }
    TRY(m_project->file().setTaskId(taskId));
    return load(taskId);
}

Result<> TaskSession::setTask(Task task)
{
    TRY(checkIdle());
    TRY_ASSIGN(const QList<NamedTask> tasks, m_project->file().tasks(task));
    return setTaskId(m_lastOfKind.value(task, tasks.first().taskId));
}

Result<QList<NamedTask>> TaskSession::siblings() const
{
    return m_project->isOpen() ? m_project->file().tasks(task()) : QList<NamedTask>();
}

QString TaskSession::taskName() const
{
    const QList<NamedTask> tasks = siblings().value_or(QList<NamedTask>());
    const auto current = std::ranges::find(tasks, m_taskId, &NamedTask::taskId);
    return current == tasks.end() ? QString() : current->name;
}

RunSettings TaskSession::settingsToStartWith() const
{
    RunSettings settings = RunSettings::defaults(task());
    settings.encoder = settingsWith({}).encoder;
    settings.groupBy = m_settings.groupBy;
    settings.detections = m_settings.detections;
    if (settings.encoder.trainsNetwork()) {
        settings.method = RunSettings().method;
    }
    return settings;
}

Result<> TaskSession::addTask(const QString& name)
{
    TRY(checkIdle());
    TRY_ASSIGN(const TaskId added, m_project->file().addTask(task(), name));
    TRY(m_project->file().setRunSettings(added, settingsToStartWith()));
    return setTaskId(added);
}

Result<> TaskSession::renameTask(const QString& name)
{
    if (m_book.focus() == TaskId::Sort) {
        return failure("There is no class yet.");
    }
    TRY(m_project->file().renameTask(m_book.focus(), name));
    if (sorts()) {
        TRY(m_book.refresh());
        TRY(followFocus());
    }
    Q_EMIT taskRenamed();
    return {};
}

Result<> TaskSession::deleteTask()
{
    TRY(checkIdle());
    TRY(m_runs.finishSaving());
    TRY(m_project->file().deleteTask(m_taskId));
    Q_EMIT taskDeleted(m_taskId);
    TRY_ASSIGN(const TaskId next, m_project->file().taskId());
    return load(next);
}

void TaskSession::applySettings()
{
    m_project->thumbnails().setRendering(m_settings.encoder.preparation.rendering);
    m_project->pool().setEncoder(m_settings.encoder);
    m_project->explorer().setTask(task());
    m_project->explorer().setGroupBy(m_settings.groupBy);
}

Result<> TaskSession::setSettings(RunSettings settings)
{
    settings.encoder.device = m_settings.encoder.device;
    settings.encoder.preparation = m_settings.encoder.preparation;
    settings.task = task();
    TRY(checkSettings(settings, *m_methods));
    TRY(sorts() ? checkSortSettings(settings) : Result<>());
    // Run applies them each time, and must work on a full disk too.
    if (settings == m_settings) {
        return {};
    }
    if (m_project->isOpen()) {
        TRY(m_project->file().setRunSettings(m_taskId, settings));
    }
    const bool sameDetections =
        std::exchange(m_settings, settings).detections == settings.detections;
    applySettings();
    if (!sameDetections) {
        readDetections();
    }
    Q_EMIT settingsChanged();
    return {};
}

Result<> TaskSession::setDevice(Device device)
{
    if (m_runs.running()) {
        return checkIdle();
    }
    if (std::exchange(m_settings.encoder.device, device) != device) {
        applySettings();
        Q_EMIT settingsChanged();
    }
    return {};
}

RunSettings TaskSession::settingsWith(const QString& words) const
{
    RunSettings settings = m_settings;
    settings.words = words.simplified();
    EncoderChoice& encoder = settings.encoder;
    // Once the pool is embedded for words, going back to the fast encoder would save nothing.
    const bool ends =
        settings.words.isEmpty() && !m_settings.words.isEmpty() && !m_project->pool().embedded();
    if (ends ? encoder.name == kBestEncoder : !settings.words.isEmpty() && !mayReadWords(encoder)) {
        encoder = {.name = ends ? EncoderChoice().name : QString(kBestEncoder),
                   .detail = encoder.detail};
    }
    return settings;
}

Result<> TaskSession::useFeatureFiles(const QStringList& files)
{
    TRY(checkIdle());
    RunSettings settings = m_settings;
    TRY_ASSIGN(settings.encoder,
               chooseFeatureFiles(settings.encoder, files,
                                  m_project->pool().roots() + m_book.referenceFolders()));
    m_project->pool().followFeatureFiles();
    return setSettings(settings);
}

Result<> TaskSession::useDetections(const QString& file, std::shared_ptr<const Detections> read)
{
    if (task() == Task::Drift) {
        return failure("Detections are for Find and Sort.");
    }
    RunSettings settings = m_settings;
    settings.detections = file;
    TRY(setSettings(settings));
    m_readingDetections.drop();
    m_detections = std::move(read);
    Q_EMIT detectionsChanged();
    return {};
}

void TaskSession::readDetections()
{
    m_readingDetections.drop();
    m_detections.reset();
    Q_EMIT detectionsChanged();
    if (m_settings.detections.isEmpty()) {
        return;
    }
    m_readingDetections.start<Detections>(
        [file = m_settings.detections, roots = m_project->pool().roots()](const Job& job) {
            job.report({QStringLiteral("Reading detections")});
            return kindred::readDetections(file, roots);
        },
        [this](Result<Detections> read) {
            // A run reads them for itself, and says so if it cannot.
            if (read) {
                m_detections = std::make_shared<Detections>(*std::move(read));
                Q_EMIT detectionsChanged();
            }
        });
}

Result<> TaskSession::setPreparation(const Preparation& preparation)
{
    if (!m_project->isOpen()) {
        return failure("Open a folder first.");
    }
    TRY(m_project->file().setPreparation(preparation));
    if (std::exchange(m_settings.encoder.preparation, preparation) != preparation) {
        applySettings();
        Q_EMIT settingsChanged();
    }
    return {};
}

void TaskSession::keepRange(std::optional<ValueRange> range)
{
    Preparation& preparation = m_settings.encoder.preparation;
    // The range holds while the window is open, even where the project cannot take it.
    if (std::exchange(preparation.rendering.range, range) == range) {
        return;
    }
    applySettings();
    if (const auto kept = m_project->file().setPreparation(preparation); !kept) {
        Q_EMIT problem(messageOf(kept.error()));
    }
}

Result<Labels> TaskSession::loadTruth(const TruthSource& source)
{
    TRY_ASSIGN(const ImageList list,
               source.read(m_project->pool().images(), m_project->pool().roots()));
    if (!list.warning.isEmpty()) {
        Q_EMIT problem(list.warning);
    }
    return list.labels;
}

Result<> TaskSession::setTruth(const TruthSource& source)
{
    if (!m_project->isOpen()) {
        return failure("Open a folder first.");
    }
    TRY_ASSIGN(const Labels truth, loadTruth(source));
    TRY(m_project->file().setSetting(truthSetting(m_taskId), source.encode()));
    m_truthSource = source;
    m_truth = truth;
    Q_EMIT truthChanged();
    return {};
}

LearnRequest TaskSession::request() const
{
    const Items& pool = m_project->pool().images();
    LearnRequest request = sorts() ? sortRequestFor(pool, m_book.classes(), m_settings)
                                   : requestFor(pool, m_book.marks(), m_settings);
    request.detections = m_detections;
    request.taskId = m_taskId;
    request.roots = m_project->pool().roots();
    request.catalog = m_project->explorer().catalog();
    if (task() == Task::Drift) {
        request.picks = m_book.reference();
        request.pool = m_book.compared();
        request.sources = m_book.marks().isEmpty() ? m_book.referenceFolders() : QStringList();
    }
    return request;
}

Result<LearnRequest> TaskSession::readyRequest() const
{
    if (m_project->pool().scanning()) {
        return failure("The folders are still being scanned. Run once that is done.");
    }
    const bool drift = task() == Task::Drift;
    LearnRequest request = this->request();
    if (!request.hasQuery() && sorts()) {
        return failure("Give an image a class first: click it and press K.");
    }
    if (!request.hasQuery()) {
        return failure(drift ? "Choose a reference first: tick its folder under Folders, or select "
                               "images and press R."
                             : "Pick at least one example first: click an image and press P.");
    }
    if (drift && request.pool.isEmpty()) {
        return failure("Every image is in the reference, or in another of the project's. Add the "
                       "folder that you want to compare.");
    }
    return request;
}

Result<> TaskSession::run(int mostStep)
{
    TRY_ASSIGN(LearnRequest request, readyRequest());
    request.mostStep = mostStep;
    return m_runs.start(request, true);
}

Result<> TaskSession::resume(Onward onward)
{
    if (!m_runs.hasRounds()) {
        return failure("The run on show has no rounds to go on from.");
    }
    const Run& shown = *m_runs.shown();
    LearnRequest request =
        resumed(shown, shown.history.rounds()[m_runs.round()].step, onward, m_book.marks());
    request.catalog = m_project->explorer().catalog();
    request.roots = m_project->pool().roots();
    request.settings = withoutIgnoredOptions(request.settings, *m_methods);
    request.settings.encoder.device = m_settings.encoder.device;
    return m_runs.start(request);
}

GallerySnapshot TaskSession::snapshot() const
{
    return {task(),
            m_project->pool().roots(),
            m_project->pool().images(),
            m_book.labels(),
            m_book.referenceFolders(),
            m_runs.ranking(),
            m_project->explorer().catalog(),
            m_project->explorer().dates(),
            m_book.classes()};
}

Result<Findings> TaskSession::findings() const
{
    Run run = m_runs.ranking().run;
    run.taskId = m_taskId;
    TRY_ASSIGN(Findings findings, findingsFor(m_project->file(), run, m_book.marks()));
    if (sorts()) {
        findings.setSortLabels(m_book.classes());
        TRY(addMeasures(m_project->file(), findings));
        return findings;
    }
    findings.truth = m_truth;
    findings.audit = m_auditor.images();
    findings.auditLeftOut = m_auditor.sample().describeLeftOut(m_runs.ranking());
    findings.endedAudit = m_auditor.ended();
    return findings;
}

} // namespace kindred
