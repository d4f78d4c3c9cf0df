// The part of TaskSession that changes labels, and Sort's classes.

#include "session/tasksession.h"

#include "base/errors.h"
#include "compute/try.h"
#include "project/classlists.h"
#include "project/labelwriter.h"

namespace kindred {

Result<> TaskSession::addClasses(const QStringList& names)
{
    QStringList simplified = names;
    std::ranges::transform(simplified, simplified.begin(),
                           [](const QString& name) { return name.simplified(); });
    if (simplified.contains(QString())) {
        return usageError("A class needs a name.");
    }
    TRY_ASSIGN(const SortLabels labels,
               withClasses(m_book.classes(), simplified, &m_project->file()));
    return setClasses(labels);
}

Result<> TaskSession::setClassTasks(const QList<TaskId>& tasks)
{
    SortLabels labels{.overlap = m_book.classes().overlap};
    for (const TaskId taskId : tasks) {
        labels.classes << ClassLabels{taskId, {}};
    }
    return tasks == m_book.classes().tasks() ? Result<>() : setClasses(labels);
}

Result<> TaskSession::setOverlap(bool overlap)
{
    SortLabels labels = m_book.classes();
    labels.overlap = overlap;
    return setClasses(labels);
}

Result<> TaskSession::setClasses(const SortLabels& labels)
{
    if (labels == m_book.classes()) {
        return {};
    }
    TRY(storeClasses(m_project->file(), labels));
    TRY(m_book.refresh());
    Q_EMIT classesChanged();
    return {};
}

Result<> TaskSession::setFocus(TaskId taskId)
{
    m_book.setFocus(taskId);
    if (m_followed == m_book.focus()) {
        return {};
    }
    const Result<> followed = followFocus();
    Q_EMIT labelsChanged();
    return followed;
}

QString TaskSession::focusName() const
{
    const SortLabels& labels = m_book.classes();
    return labels.classes.value(labels.indexOf(m_book.focus())).name;
}

Result<> TaskSession::followFocus()
{
    m_followed = m_book.focus();
    m_drawnForClass.remove(m_followed);
    m_runs.setFocus(focusName());
    const auto audited = m_auditor.load(m_project->file(), m_followed);
    const auto aimed = m_recallGoal.load(m_project->file(), m_followed);
    Q_EMIT classesChanged();
    return audited ? aimed : audited;
}

Result<QMap<TaskId, Marks>> TaskSession::changesFor(const Marks& marks) const
{
    if (m_book.focus() == TaskId::Sort) {
        return failure("There is no class yet. Press K to give an image its first one.");
    }
    QMap<TaskId, Marks> changes;
    const SortLabels& labels = m_book.classes();
    for (const auto& [item, mark] : marks.asKeyValueRange()) {
        if (sorts() && mark.label == Label::Positive) {
            for (const auto& [taskId, more] :
                 labels.picking({item}, labels.indexOf(m_book.focus()), mark.origin)
                     .asKeyValueRange()) {
                changes[taskId].insert(more);
            }
        }
    }
    changes[m_book.focus()].insert(marks);
    return changes;
}

Result<QSet<ItemId>> TaskSession::drawnFor(TaskId taskId)
{
    if (taskId == m_followed) {
        return m_auditor.drawn();
    }
    if (!m_drawnForClass.contains(taskId)) {
        TRY_ASSIGN(const QSet<ItemId> drawn, drawnByAudit(m_project->file(), taskId));
        m_drawnForClass.insert(taskId, drawn);
    }
    return m_drawnForClass[taskId];
}

Result<ClassChanges> TaskSession::withAuditAnswers(ClassChanges changes)
{
    const SortLabels after = m_book.classes().with(changes);
    for (qsizetype k = 0; k < after.classes.size(); ++k) {
        const ClassLabels& one = after.classes[k];
        TRY_ASSIGN(const QSet<ItemId> drawn, drawnFor(one.taskId));
        for (const ItemId item : drawn) {
            if (const Mark implied = after.markFor(item, k); implied != one.marks.value(item)) {
                changes[one.taskId].insert(item, implied);
            }
        }
    }
    return changes;
}

Result<> TaskSession::setTaskLabels(QMap<TaskId, Marks> changes)
{
    for (const auto& [taskId, marks] : changes.asKeyValueRange()) {
        TRY_ASSIGN(const QSet<ItemId> drawn, drawnFor(taskId));
        marks = claimedByAudit(marks, drawn);
    }
    return m_book.set(changes);
}

Result<> TaskSession::setLabels(const Marks& marks)
{
    TRY_ASSIGN(const auto changes, changesFor(marks));
    return setTaskLabels(changes);
}

} // namespace kindred
