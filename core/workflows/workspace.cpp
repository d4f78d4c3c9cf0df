#include "workflows/workspace.h"

#include "base/errors.h"
#include "base/locations.h"
#include "export/scores.h"
#include "project/runformat.h"
#include "workflows/reference.h"
#include "workflows/sample.h"

#include <QDir>
#include <QJsonDocument>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString truthSetting(Task task)
{
    return nameOf(task) + u"_truth"_s;
}

Result<Project> createUntitled(const QString& root)
{
    const QDir folder(untitledProjectFolder());
    if (!folder.mkpath(u"."_s)) {
        return fail("Cannot create %1 to keep the project in.", folder.path());
    }
    const QString name = QDir(root).dirName().left(50);
    QString file = name + u".kindred"_s;
    for (int number = 2; folder.exists(file); ++number) {
        file = u"%1 %2.kindred"_s.arg(name, QString::number(number));
    }
    return Project::openOrCreate(folder.filePath(file));
}

/// The pool's own folder if it holds them all, else the deepest folder that does.
QString commonRoot(const QList<RunImage>& images, const QStringList& roots)
{
    const QString first = images.first().path;
    const auto own =
        std::ranges::find_if(roots, [&](const QString& root) { return isInside(first, root); });
    QString root = own == roots.end() ? QFileInfo(first).path() : *own;
    for (const RunImage& image : images) {
        while (!isInside(image.path, root)) {
            root = QFileInfo(root).path();
        }
    }
    return root;
}

} // namespace

Workspace::Workspace(const MethodRegistry& methods, QObject* parent)
    : QObject(parent), m_methods(&methods), m_pool(m_jobs, m_hashes),
      m_runs(m_jobs, m_hashes, methods, m_pool)
{
    m_settings.encoder.device = *chooseDevice("auto");
    connect(&m_pool, &Pool::problem, this, &Workspace::problem);
    connect(&m_runs, &Runs::problem, this, &Workspace::problem);
    connect(&m_pool, &Pool::scanFailed, this, &Workspace::onScanFailed);
    connect(&m_pool, &Pool::changed, this, [this] {
        if (!m_truthSource.folders.isEmpty() && !m_pool.scanning()) {
            m_truth = truthFromFolders(m_pool.images(), m_truthSource.folders);
            Q_EMIT truthChanged();
        }
    });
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
    return (info.isDir() ? createUntitled(normalPath(path)) : Project::open(path))
        .and_then([this](const Project& project) { return adopt(project); })
        .and_then([&] { return info.isDir() ? addFolder(path) : Result<>(); });
}

Result<> Workspace::openSample(Task task)
{
    return bundledSample(task).and_then([&](const Sample& sample) {
        Labels picks;
        for (const QString& path : sample.examples) {
            picks.insert(path, Label::Positive);
        }
        return open(sample.root)
            .and_then([&] { return setTask(task); })
            .and_then([&] {
                return task == Task::Find ? setLabels(picks)
                                          : setReferenceFolder(sample.examples.first(), true);
            })
            .and_then([&] { return setTruth(sample.truth); });
    });
}

Result<> Workspace::adopt(const Project& project)
{
    if (const auto readable = project.labels(project.task()); !readable) {
        return passOn(readable);
    }
    m_project = project;
    m_newFolders.clear();
    m_truthSource = {};
    m_pool.clear();
    const auto synced = syncPool();
    const auto loaded = loadTask(project.task());
    Q_EMIT opened();
    return synced ? loaded : synced;
}

Result<> Workspace::setTask(Task task)
{
    if (!m_project || m_runs.running()) {
        return failure(m_project ? "Wait for the run to end, or stop it." : "Open a folder first.");
    }
    return task == this->task() ? Result<>()
                                : m_project->setTask(task).and_then([&] { return loadTask(task); });
}

Result<> Workspace::loadTask(Task task)
{
    const auto labels = m_project->labels(task);
    if (!labels) {
        return passOn(labels);
    }
    m_labels = *labels;
    m_referenceFolders =
        task == Task::Drift ? kindred::referenceFolders(*m_project) : QStringList();
    m_truth.clear();

    const Device device = m_settings.encoder.device;
    const auto stored = [&](const QString& name) { return m_project->setting(name).value_or(""); };
    m_settings = settingsFrom(QJsonDocument::fromJson(stored(nameOf(task))).object(), task);
    m_settings.encoder.device = device;
    m_pool.setEncoder(m_settings.encoder);

    const auto shown = m_runs.setProject(*m_project, task);
    m_truthSource = TruthSource::decode(stored(truthSetting(task)));
    Q_EMIT taskChanged();
    if (const auto truth = loadTruth(m_truthSource)) {
        m_truth = *truth;
    } else {
        Q_EMIT problem(messageOf(truth.error()));
    }
    Q_EMIT truthChanged();
    return shown;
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
    const auto copy = m_project->copyTo(path).and_then([&] { return Project::open(path); });
    if (!copy) {
        return passOn(copy);
    }
    m_project = *copy;
    m_runs.followProject(*copy);
    if (move) {
        QFile::remove(old);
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
    m_pool.setRoots({});
    m_pool.setRoots(roots);
}

Result<> Workspace::syncPool()
{
    return m_project->folders().transform(
        [this](const QStringList& roots) { m_pool.setRoots(roots); });
}

void Workspace::onScanFailed(const QString& root, const QString& message)
{
    const auto removed = m_newFolders.removeOne(root) ? removeFolder(root) : Result<>();
    Q_EMIT problem(removed ? message : message + u' ' + messageOf(removed.error()));
}

Label Workspace::labelOf(const QString& path) const
{
    const auto holds = [&](const QString& folder) { return isInside(path, folder); };
    return m_labels.value(path, std::ranges::any_of(m_referenceFolders, holds) ? Label::Reference
                                                                               : Label::None);
}

QStringList Workspace::reference() const
{
    QStringList paths = m_referenceFolders.isEmpty() ? QStringList() : m_pool.images();
    paths.removeIf([this](const QString& path) {
        return m_labels.contains(path) || labelOf(path) != Label::Reference;
    });
    return paths + pathsWith(m_labels, Label::Reference);
}

Result<> Workspace::setReferenceFolder(const QString& folder, bool isReference)
{
    QStringList folders = m_referenceFolders;
    folders.removeAll(folder);
    if (isReference) {
        folders << folder;
    }
    return setReferenceFolders(*m_project, folders).transform([&] {
        m_referenceFolders = folders;
        Q_EMIT labelsChanged();
    });
}

Result<> Workspace::run()
{
    if (m_pool.scanning()) {
        return failure("The folders are still being scanned. Run once that is done.");
    }
    const bool drift = task() == Task::Drift;
    LearnRequest request{m_pool.images(), drift ? reference() : picks(), m_settings,
                         correctionsFrom(m_labels)};
    if (request.picks.isEmpty()) {
        return failure(drift ? "Choose a reference first: tick its folder under Sources, or select "
                               "images and press R."
                             : "Pick at least one example first: click an image and press P.");
    }
    request.pool.removeIf(
        [this](const QString& path) { return labelOf(path) == Label::Reference; });
    if (drift && request.pool.isEmpty()) {
        return failure("Every image is in the reference. Add the folder that you want to compare.");
    }
    return m_runs.start(request);
}

Result<> Workspace::resume(Onward onward)
{
    if (!m_runs.hasRounds()) {
        return failure("The run on show has no rounds to go on from.");
    }
    const Run& shown = *m_runs.shown();
    LearnRequest request =
        resumed(shown, shown.history.rounds()[m_runs.round()].step, onward, m_labels);
    request.settings.encoder.device = m_settings.encoder.device;
    return m_runs.start(request);
}

Result<> Workspace::setLabels(const Labels& changes)
{
    if (!m_project) {
        return failure("Open a folder to search first.");
    }
    QList<LabelChange> rows;
    for (const auto& [path, label] : changes.asKeyValueRange()) {
        rows << LabelChange{path, label, m_hashes.find(path, FileHashes::Stamp::of(path))};
    }
    return m_project->setLabels(task(), rows).transform([&] {
        for (const LabelChange& row : std::as_const(rows)) {
            if (row.label == Label::None) {
                m_labels.remove(row.path);
            } else {
                m_labels.insert(row.path, row.label);
            }
        }
        Q_EMIT labelsChanged();
    });
}

Result<> Workspace::setSettings(RunSettings settings)
{
    settings.encoder.device = m_settings.encoder.device;
    settings.task = task();
    const QByteArray json = QJsonDocument(toJson(settings)).toJson(QJsonDocument::Compact);
    return checkSettings(settings, *m_methods)
        .and_then(
            [&] { return m_project ? m_project->setSetting(nameOf(task()), json) : Result<>(); })
        .transform([&] {
            m_settings = settings;
            m_pool.setEncoder(settings.encoder);
        });
}

Result<Labels> Workspace::loadTruth(const TruthSource& source)
{
    if (source.file.isEmpty()) {
        return source.folders.isEmpty() ? Labels()
                                        : truthFromFolders(m_pool.images(), source.folders);
    }
    return readImageList(source.file, m_pool.roots(), ListUse::Truth)
        .transform([this](const ImageList& list) {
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
        return m_project->setSetting(truthSetting(task()), source.encode()).transform([&] {
            m_truthSource = source;
            m_truth = truth;
            Q_EMIT truthChanged();
        });
    });
}

Result<> Workspace::exportScores(const QString& file) const
{
    const Run* run = m_runs.shown();
    if (run == nullptr || run->images.isEmpty()) {
        return failure("There are no scores yet: make a run first.");
    }
    return writeScores(file, *run, m_labels, commonRoot(run->images, m_pool.roots()));
}

} // namespace kindred
