#include "workflows/batchproject.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/words.h"
#include "project/runformat.h"
#include "workflows/inputfiles.h"
#include "workflows/labelmatch.h"
#include "workflows/labelwriter.h"
#include "workflows/reference.h"
#include "workflows/truth.h"

#include <QFileInfo>
#include <QJsonDocument>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<QSet<QString>> drawnByAudit(const Project& project, Question question)
{
    const auto audit = project.audit(question);
    if (!audit || !*audit) {
        return audit.transform([](const auto&) { return QSet<QString>(); });
    }
    return project.run((*audit)->run).transform([&](const Run& run) {
        const QStringList checks = AuditSample::of((*audit)->plan, run.images).checks;
        return QSet<QString>(checks.begin(), checks.end());
    });
}

/// Empty for a concept that the project has yet to get.
Result<std::optional<Question>> questionIn(const Project& project, Task task, const QString& name)
{
    if (task == Task::Drift || name.isEmpty()) {
        return task == Task::Drift ? Question::Drift : Question::FirstConcept;
    }
    return project.concepts().transform(
        [&](const QList<Concept>& concepts) { return findConcept(concepts, name); });
}

} // namespace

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
    return Project::open(file)
        .and_then([&](const Project& project) {
            batch.m_project = project;
            return checkWritable(file);
        })
        .and_then([&] { return inputFilesOf(*batch.m_project); })
        .and_then([&](const QStringList& files) {
            batch.m_inputFiles = files;
            return batch.m_project->preparation();
        })
        .transform([&](const Preparation& preparation) {
            batch.m_preparation = preparation;
            return batch;
        });
}

Result<Marks> BatchProject::changesTo(const Marks& present, Question question)
{
    ListEffect effect = effectOfList(present, m_listed);
    if (m_delivery.overrule) {
        effect.changes.insert(std::exchange(effect.conflicts, {}));
    }
    m_conflicts = effect.conflicts.keys();
    return drawnByAudit(*m_project, question).transform([&](const QSet<QString>& drawn) {
        return claimedByAudit(effect.changes, drawn);
    });
}

Result<Marks> BatchProject::labelsWith(const Marks& listed, Task task, const QString& conceptName,
                                       const QString& root, const Job& job)
{
    m_listed = listed;
    m_delivery.conceptName = conceptName;
    const auto question = m_project ? questionIn(*m_project, task, conceptName) : std::nullopt;
    if (!question || !*question) {
        return question.transform([&](const auto&) {
            return m_delivery.projectFile.isEmpty() ? listed : claimedByAudit(listed, {});
        });
    }
    const auto matched = readLabelsToMatch(*m_project).and_then([&](const LabelsToMatch& stored) {
        QStringList roots = stored.roots;
        if (!roots.contains(root) && !isInsideAny(root, roots)) {
            roots.removeIf([&](const QString& inner) { return isInside(inner, root); });
            roots << root;
        }
        return matchLabels(stored, *m_hashes, lookupIn(roots, *m_hashes, job), job);
    });
    return matched
        .and_then(
            [&](const MatchedLabels& labels) { return m_project->amendLabels(labels.amended); })
        .and_then([&] {
            m_orphanWarning = matched->warningFor(**question);
            Marks present = matched->marksOf(**question);
            // An earlier command's reference is not this one's.
            present.removeIf([](Marks::iterator mark) {
                return *mark == Mark{Label::Reference, Origin::Import};
            });
            return changesTo(present, **question).transform([&](const Marks& changes) {
                return withChanges(present, changes);
            });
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
                     std::ranges::min(m_conflicts)));
    }
}

/// A reference that was named as a folder stays one, so that files added to it later count too.
Result<> BatchProject::addLabels(const Run& run, const QStringList& sources)
{
    const auto present = m_project->labels(run.question);
    auto changes =
        present.and_then([&](const Marks& marks) { return changesTo(marks, run.question); });
    auto folders = changes.and_then([&](const Marks&) { return referenceFolders(*m_project); });
    if (!folders) {
        return passOn(folders);
    }
    for (const QString& source : sources) {
        if (!run.shift || !QFileInfo(source).isDir()) {
            continue;
        }
        *folders << source;
        for (const auto& [path, mark] : changes->asKeyValueRange()) {
            mark = isInside(path, source) ? Mark() : mark;
        }
        if (auto added = m_project->addFolder(source); !added) {
            return added;
        }
    }
    changes->removeIf([&](Marks::iterator change) {
        return change->label == Label::None && !present->contains(change.key());
    });
    return storeLabels(*m_project, run.question, *changes, *m_hashes)
        .and_then([&](bool) { return setReferenceFolders(*m_project, *folders); })
        .and_then([&] { return rememberLists(*m_project, sources); });
}

Result<> BatchProject::addSettings(const Run& run)
{
    const QString name = settingFor(run.question);
    const QString& truth = m_delivery.truthFile;
    return m_project->setting(name)
        .and_then([&](const QByteArray& stored) {
            // Without settings the window would embed the pool again, with its usual encoder.
            return run.applied || !stored.isEmpty()
                       ? Result<>()
                       : m_project->setSetting(name, QJsonDocument(toJson(run.settings)).toJson());
        })
        .and_then([&] {
            return run.applied ? Result<>()
                               : m_project->setPreparation(run.settings.encoder.preparation);
        })
        .and_then([&] {
            return truth.isEmpty() ? Result<>()
                                   : m_project->setSetting(truthSetting(run.question),
                                                           TruthSource{normalPath(truth)}.encode());
        });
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
    return (m_project ? *m_project : Project::openOrCreate(m_delivery.projectFile))
        .and_then([&](const Project& project) {
            m_project = project;
            return run.shift || m_delivery.conceptName.isEmpty()
                       ? run.question
                       : ensureConcept(*m_project, m_delivery.conceptName);
        })
        .and_then([&](Question question) {
            run.question = question;
            return m_project->addFolder(findings.roots.first());
        })
        .and_then([&] { return addLabels(run, sources); })
        .and_then([&] { return addSettings(run); })
        .and_then([&] { return m_project->addRun(run); })
        .and_then([&](qint64 id) {
            run.id = id;
            return findingsFor(*m_project, run, {});
        })
        .and_then([&](const Findings& stored) {
            findings.batches = stored.batches;
            findings.labelled = stored.labelled;
            if (const auto backedUp = m_project->backUp(); !backedUp) {
                findings.run.warn("no_backup", messageOf(backedUp.error()));
            }
            return m_project->setQuestion(run.question);
        });
}

} // namespace kindred
