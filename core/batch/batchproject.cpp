#include "batch/batchproject.h"

#include "base/errors.h"
#include "base/words.h"
#include "dataset/truth.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "project/classlists.h"
#include "project/inputfiles.h"
#include "project/labelmatch.h"
#include "project/labelwriter.h"
#include "project/reference.h"
#include "project/runformat.h"
#include "project/tasknames.h"
#include "results/auditsample.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
BatchProject::BatchProject(Delivery delivery, FileHashes& hashes)
    : m_delivery(std::move(delivery)), m_hashes(&hashes), m_inputFiles{m_delivery.projectFile}
{
}

Result<BatchProject> BatchProject::open(const Delivery& delivery, FileHashes& hashes)
{
    BatchProject batch(delivery, hashes);
    const QString& file = delivery.projectFile;
    if (QFileInfo(file).size() == 0) {
        return (file.isEmpty() ? Result<>() : checkWritable(file)).transform([&] { return batch; });
    }
    TRY_ASSIGN(const Project& project, Project::open(file));
    batch.m_project = project;
    TRY(checkWritable(file));
    TRY_ASSIGN(const QStringList& files, inputFilesOf(*batch.m_project));
    batch.m_inputFiles = files;
    TRY_ASSIGN(const Preparation& preparation, batch.m_project->preparation());
    batch.m_preparation = preparation;
    return batch;
}

Result<Marks> BatchProject::changesTo(const Marks& present, TaskId taskId)
{
    ListEffect effect = effectOfList(present, m_listed);
    if (m_delivery.overrule) {
        effect.changes.insert(std::exchange(effect.conflicts, {}));
    }
    m_conflicts = effect.conflicts.keys();
    return drawnByAudit(*m_project, taskId).transform([&](const QSet<ItemId>& drawn) {
        return claimedByAudit(effect.changes, drawn);
    });
}

Result<QString> BatchProject::referenceNameFor(const QStringList& folders) const
{
    if (!m_project || folders.isEmpty()) {
        return QString();
    }
    TRY_ASSIGN(const QList<NamedTask> references, m_project->tasks(Task::Drift));
    bool firstIsFree = false;
    for (const NamedTask& reference : references) {
        TRY_ASSIGN(const auto ticked, ReferenceFolders::load(*m_project, reference.taskId));
        const auto isGiven = [&](const QString& own) {
            return folders.contains(own) || isInsideAny(own, folders);
        };
        if (ticked.own.isEmpty()) {
            firstIsFree = firstIsFree || reference.taskId == references.first().taskId;
        } else if (std::ranges::all_of(ticked.own, isGiven)) {
            return reference.name;
        }
    }
    const QString stem = fileNameOf(folders.first()).left(kMaxNameLength - 10).toString();
    QString name = stem;
    for (int number = 2; taskNamed(*m_project, name); ++number) {
        name = u"%1 %2"_s.arg(stem, QString::number(number));
    }
    return firstIsFree ? QString() : name;
}

Result<MatchedLabels> BatchProject::matchedLabels(const QString& root, const Job& job)
{
    TRY_ASSIGN(const LabelsToMatch& stored, readLabelsToMatch(*m_project));
    QStringList roots = stored.roots;
    if (!roots.contains(root) && !isInsideAny(root, roots)) {
        roots.removeIf([&](const QString& inner) { return isInside(inner, root); });
        roots << root;
    }
    TRY_ASSIGN(MatchedLabels matched,
               matchLabels(stored, *m_hashes, lookupIn(roots, *m_hashes, job), job));
    TRY(m_project->amendLabels(matched.amended));
    return matched;
}

Result<SortLabels> BatchProject::classes() const
{
    return m_project ? m_project->sortLabels() : SortLabels();
}

Result<SortLabels> BatchProject::classesToList() const
{
    TRY_ASSIGN(SortLabels present, m_project->sortLabels());
    present.overlap = present.overlap || m_listedClasses.overlap;
    return withClasses(present, m_listedClasses.names(), &*m_project);
}

Result<ClassChanges> BatchProject::classChangesTo(const SortLabels& present)
{
    ClassListEffect effect = effectOfList(present, m_listedClasses);
    m_conflicts = m_delivery.overrule ? Items() : effect.conflicting;
    for (const ClassLabels& one : present.classes) {
        Marks& changes = effect.changes[one.taskId];
        if (m_delivery.overrule) {
            changes.insert(effect.conflicts.value(one.taskId));
        }
        TRY_ASSIGN(const QSet<ItemId> drawn, drawnByAudit(*m_project, one.taskId));
        changes = claimedByAudit(changes, drawn);
    }
    return effect.changes;
}

Result<SortLabels> BatchProject::classesWith(const SortLabels& listed, const QString& root,
                                             const Job& job)
{
    m_listedClasses = listed;
    if (!m_project) {
        return listed;
    }
    TRY_ASSIGN(const MatchedLabels matched, matchedLabels(root, job));
    TRY_ASSIGN(const SortLabels present, classesToList());
    for (const ClassLabels& one : present.classes) {
        m_orphanWarning =
            m_orphanWarning.isEmpty() ? matched.warningFor(one.taskId) : m_orphanWarning;
    }
    TRY_ASSIGN(const ClassChanges changes, classChangesTo(present));
    return present.with(changes);
}

Result<> BatchProject::addClassLabels(Run& run, const QStringList& sources)
{
    TRY_ASSIGN(const SortLabels named, classesToList());
    TRY_ASSIGN(const SortLabels present, storeClasses(*m_project, named));
    TRY_ASSIGN(const ClassChanges changes, classChangesTo(present));
    TRY(storeLabels(*m_project, changes, *m_hashes));
    for (ClassLabels& one : run.sortLabels.classes) {
        one.taskId = present.classes.value(present.indexOf(one.name)).taskId;
    }
    return rememberLists(*m_project, sources);
}

Result<Marks> BatchProject::labelsWith(const Marks& listed, Task task, const QString& conceptName,
                                       const QString& root, const Job& job)
{
    m_listed = listed;
    m_delivery.conceptName = conceptName;
    const auto taskId = m_project ? findTask(*m_project, task, conceptName) : std::nullopt;
    if (!taskId || !*taskId) {
        return taskId.transform([&](const auto&) {
            return m_delivery.projectFile.isEmpty() ? listed : claimedByAudit(listed, {});
        });
    }
    TRY_ASSIGN(const MatchedLabels matched, matchedLabels(root, job));
    m_orphanWarning = matched.warningFor(**taskId);
    Marks present = matched.marksOf(**taskId);
    // An earlier command's reference is not this one's.
    present.removeIf(
        [](Marks::iterator mark) { return *mark == Mark{Label::Reference, Origin::Import}; });
    return changesTo(present, **taskId).transform([&](const Marks& changes) {
        return withChanges(present, changes);
    });
}

void BatchProject::warn(Run& run) const
{
    run.warn("damaged_run", m_project ? m_project->notices() : QStringList());
    run.warn("orphaned_labels", m_orphanWarning);
    if (!m_conflicts.isEmpty()) {
        run.warn(
            "labels_kept",
            u"The project has another label for %1, such as %2, and keeps it. Pass --overrule to put the list's in its place."_s
                .arg(countText(m_conflicts.size(), u"listed image"_s),
                     std::ranges::min(m_conflicts).path()));
    }
}

/// A reference that was named as a folder stays one, so that files added to it later count too.
Result<> BatchProject::addLabels(const Run& run, const QStringList& sources)
{
    TRY_ASSIGN(const auto present, m_project->labels(run.taskId));
    TRY_ASSIGN(auto changes, changesTo(present, run.taskId));
    TRY_ASSIGN(auto folders, ReferenceFolders::load(*m_project, run.taskId));
    for (const QString& source : sources) {
        if (!run.isDrift() || !QFileInfo(source).isDir()) {
            continue;
        }
        folders.own << source;
        for (const auto& [item, mark] : changes.asKeyValueRange()) {
            mark = isInside(item, source) ? Mark() : mark;
        }
        TRY(m_project->addFolder(source));
    }
    changes.removeIf([&](Marks::iterator change) {
        return change->label == Label::None && !present.contains(change.key());
    });
    TRY(storeLabels(*m_project, {{run.taskId, changes}}, *m_hashes));
    if (run.isDrift()) {
        TRY(setReferenceFolders(*m_project, run.taskId, folders.own));
    }
    return rememberLists(*m_project, sources);
}

Result<> BatchProject::addSettings(const Run& run)
{
    const QString name = settingFor(run.taskId);
    const QString& truth = m_delivery.truthFile;
    TRY_ASSIGN(const QByteArray& stored, m_project->setting(name));
    // Without settings the window would embed the pool again, with its usual encoder.
    TRY(run.applied || !stored.isEmpty()
            ? Result<>()
            : m_project->setSetting(name, QJsonDocument(toJson(run.settings)).toJson()));
    if (!run.applied) {
        TRY(m_project->setPreparation(run.settings.encoder.preparation));
    }
    // Sort's truth is no part of a project, but no export may replace it.
    if (run.isSort()) {
        return truth.isEmpty() ? Result<>() : rememberLists(*m_project, {normalPath(truth)});
    }
    return truth.isEmpty() ? Result<>()
                           : m_project->setSetting(truthSetting(run.taskId),
                                                   TruthSource{normalPath(truth)}.encode());
}

Result<> BatchProject::add(const QStringList& sources, Findings& findings)
{
    if (m_delivery.projectFile.isEmpty()) {
        return {};
    }
    Run run = findings.run;
    if (!run.applied) {
        run.settings.encoder.name = lastingName(run.settings.encoder);
    }
    if (!m_project) {
        TRY_ASSIGN(m_project, Project::openOrCreate(m_delivery.projectFile));
    }
    if (!run.isSort()) {
        TRY_ASSIGN(run.taskId, ensureTask(*m_project, run.settings.task, m_delivery.conceptName));
    }
    TRY(m_project->addFolder(findings.roots.first()));
    TRY(run.isSort() ? addClassLabels(run, sources) : addLabels(run, sources));
    TRY(addSettings(run));
    TRY_ASSIGN(run.id, m_project->addRun(run));
    TRY_ASSIGN(const Findings stored, findingsFor(*m_project, run, {}));
    findings.batches = stored.batches;
    findings.labeled = stored.labeled;
    findings.conceptName =
        findings.conceptName.isEmpty() ? stored.conceptName : findings.conceptName;
    if (const auto backedUp = m_project->backUp(); !backedUp) {
        findings.run.warn("no_backup", messageOf(backedUp.error()));
    }
    return m_project->setTaskId(run.taskId);
}

} // namespace kindred
