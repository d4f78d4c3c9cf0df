#include "session/labelbook.h"

#include "base/errors.h"
#include "project/labelwriter.h"
#include "project/reference.h"

namespace kindred {

namespace {

ContentLookup lookupIn(const std::shared_ptr<const Catalog>& catalog)
{
    return catalog ? [catalog](const ContentHash& hash) { return catalog->itemsWith(hash); }
                   : ContentLookup();
}

} // namespace

LabelBook::LabelBook(JobRunner& jobs, const Pool& pool, FileHashes& hashes)
    : m_pool(&pool), m_hashes(&hashes), m_matching(jobs, JobRunner::Lane::Files)
{
}

Result<> LabelBook::load(const Project& project, TaskId taskId)
{
    TRY_ASSIGN(const auto folders, ReferenceFolders::load(project, taskId));
    TRY_ASSIGN(const Marks& marks, project.labels(taskId));
    TRY_ASSIGN(const SortLabels classes,
               taskId == TaskId::Sort ? project.sortLabels() : SortLabels());
    if (!m_project || m_project->path() != project.path()) {
        m_matching.drop();
        m_orphans.clear();
        m_orphansTold = 0;
    }
    m_project = project;
    m_taskId = taskId;
    m_marks = marks;
    m_labels = labelsOf(marks);
    m_referenceFolders = folders;
    m_classes = classes;
    setFocus(m_focus);
    return {};
}

void LabelBook::setFocus(TaskId taskId)
{
    if (m_classes.classes.isEmpty()) {
        m_focus = m_taskId;
        return;
    }
    const qsizetype k = std::max<qsizetype>(0, m_classes.indexOf(taskId));
    m_focus = m_classes.classes.at(k).taskId;
    m_marks = m_classes.marksFor(k);
    m_labels = labelsOf(m_marks);
}

Mark LabelBook::markIn(TaskId taskId, ItemId item) const
{
    const qsizetype k = m_classes.indexOf(taskId);
    return (k < 0 ? m_marks : m_classes.classes[k].marks).value(item);
}

Result<> LabelBook::refresh()
{
    const auto before = std::tuple(m_marks, m_referenceFolders, m_classes);
    TRY(reload());
    if (before != std::tie(m_marks, m_referenceFolders, m_classes)) {
        Q_EMIT changed();
    }
    return {};
}

Result<> LabelBook::set(const QMap<TaskId, Marks>& changes)
{
    if (!m_project) {
        return failure("Open a folder to search first.");
    }
    TRY_ASSIGN(const bool hashed, storeLabels(*m_project, changes, *m_hashes));
    m_classes = m_classes.with(changes);
    setFocus(m_focus);
    for (const auto& [item, mark] : changes.value(m_taskId).asKeyValueRange()) {
        if (mark.label == Label::None) {
            m_marks.remove(item);
            m_labels.remove(item);
        } else {
            m_marks.insert(item, mark);
            m_labels.insert(item, mark.label);
        }
    }
    if (!hashed && !m_matching.active()) {
        followContent(nullptr);
    }
    Q_EMIT changed(std::ranges::any_of(changes, [](const Marks& marks) {
        return std::ranges::any_of(marks,
                                   [](const Mark& mark) { return mark.origin != Origin::Audit; });
    }));
    return {};
}

void LabelBook::followContent(const std::shared_ptr<const Catalog>& catalog)
{
    if (!m_project) {
        return;
    }
    const auto complain = [this](const Error& error) {
        if (error.kind != Error::Kind::Stopped) {
            Q_EMIT problem(messageOf(error));
        }
    };
    const auto stored = readLabelsToMatch(*m_project);
    if (!stored) {
        complain(stored.error());
        return;
    }
    m_matching.start<MatchedLabels>(
        [labels = *stored, hashes = m_hashes, catalog](const Job& job) {
            return matchLabels(labels, *hashes, lookupIn(catalog), job);
        },
        [this, complain, searched = catalog != nullptr](const Result<MatchedLabels>& matched) {
            const auto adopted = matched.and_then(
                [&](const MatchedLabels& found) { return adopt(found, searched); });
            if (!adopted) {
                complain(adopted.error());
            }
        });
}

Result<> LabelBook::followContentNow(const std::shared_ptr<const Catalog>& catalog)
{
    m_matching.drop();
    TRY_ASSIGN(const LabelsToMatch& labels, readLabelsToMatch(*m_project));
    TRY_ASSIGN(const MatchedLabels& matched, matchLabels(labels, *m_hashes, lookupIn(catalog), {}));
    return adopt(matched, catalog != nullptr);
}

Result<> LabelBook::adopt(const MatchedLabels& matched, bool searched)
{
    const Marks before = m_marks;
    const SortLabels classesBefore = m_classes;
    const auto written =
        m_project->amendLabels(matched.amended).and_then([this] { return refresh(); });
    m_orphans = matched.orphans();
    if (before != m_marks || classesBefore != m_classes) {
        Q_EMIT moved();
    }
    if (searched && std::exchange(m_orphansTold, m_orphans.size()) != m_orphans.size() &&
        !m_orphans.isEmpty()) {
        Q_EMIT orphaned();
    }
    // A hash that cannot be written now is found again next time.
    const bool same = matched.marksOf(m_taskId) == (m_taskId == TaskId::Sort ? Marks() : before) &&
                      std::ranges::all_of(classesBefore.classes, [&](const ClassLabels& one) {
                          return matched.marksOf(one.taskId) == one.marks;
                      });
    return same ? Result<>() : written;
}

Result<> LabelBook::forgetOrphans()
{
    TRY(m_project->forgetOrphans());
    m_orphans.clear();
    m_orphansTold = 0;
    return {};
}

Label LabelBook::labelOf(const ItemId item) const
{
    return labelIn(m_labels, m_referenceFolders.own, item);
}

Items LabelBook::reference() const
{
    return referenceIn(m_labels, m_referenceFolders.own, m_pool->images());
}

bool LabelBook::hasReference() const
{
    return !referenceFolders().isEmpty() || std::ranges::contains(labels(), Label::Reference);
}

Items LabelBook::compared() const
{
    return comparedIn(m_labels, m_referenceFolders, m_pool->images());
}

Result<> LabelBook::setReferenceFolder(const QString& folder, bool isReference)
{
    QStringList folders = m_referenceFolders.own;
    folders.removeAll(folder);
    if (isReference) {
        folders << folder;
    }
    TRY(setReferenceFolders(*m_project, m_taskId, folders));
    m_referenceFolders.own = folders;
    Q_EMIT changed();
    return {};
}

} // namespace kindred
